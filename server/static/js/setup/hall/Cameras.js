// Pairs further cameras. Nodes are heard only while this is open.

import { ask, get } from "../../lib/api.js";
import { DeleteButton } from "../../lib/buttons.js";
import { Problem, Text } from "../../lib/fields.js";
import { html, useState } from "../../lib/ui.js";
import { useRepeated } from "../../lib/fetching.js";

/** @param {{work: import("../../lib/fetching.js").Work, onChange: () => void}} props */
export function Cameras({ work, onChange }) {
  const [open, setOpen] = useState(false);
  const { answer } = useRepeated(() => get("/nodes"), open);
  /** @param {string} method @param {string} id @param {object} [body] */
  const change = (method, id, body) =>
    work.run(async () => {
      await ask(method, `/nodes/${id}`, body);
      onChange();
    });
  const paired = answer?.cameras.slice(1) ?? [];
  const knocking = answer?.knocking ?? [];
  return html`<details onToggle=${(/** @type {api.ToggleEvent} */ event) => setOpen(event.target.open)}>
    <summary><span><b>More cameras</b><small>For a floor that one cannot cover</small></span></summary>
    <div class="hall-details">
      <${Problem} text=${answer?.trouble} />
      ${paired.map(
        ({ id, name, fault, frames_per_second }) => html`<div class="hall-node" key=${id}>
          <span>
            <${Text} aria-label="Name of ${name}" maxlength="40" value=${name} onChange=${() => {}}
              onFocusOut=${(/** @type {api.FieldEvent} */ { target }) => target.value.trim() && target.value !== name && change("PUT", id, { name: target.value })} />
            <small>${fault ?? `In touch, at ${frames_per_second} frames a second`}</small>
          </span>
          <${DeleteButton} label="Remove ${name}" confirm="Remove" onDelete=${() => change("DELETE", id)} />
        </div>`,
      )}
      ${knocking.map(
        ({ id, name, code, address }) => html`<div class="hall-node" key=${id}>
          <span><b><bdi>${name}</bdi> · ${code}</b><small>Asking to join, from ${address}</small></span>
          <button class="primary" aria-label="Pair ${name}" disabled=${work.busy} onClick=${() => change("PUT", id, { name })}>Pair</button>
        </div>`,
      )}
      <p class="aside" role="status">
        ${knocking.length ? "Pair only a Pi whose installer printed that code." : "Switch on another Pi that was installed as a camera, and it appears here."}
      </p>
    </div>
  </details>`;
}
