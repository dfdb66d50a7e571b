// Shows a ship's card: what limits her now, and then her figures.

import { DamageBoxes } from "../../lib/orders/DamageBoxes.js";
import { Sheet } from "../../lib/Sheet.js";
import { classes, html, useState } from "../../lib/ui.js";
import { capital } from "../../lib/panelParts.js";

/** @param {{play: import("./playContext.js").Play, tag: number, onClose: () => void}} props */
export function CardSheet({ play, tag, onClose }) {
  const [editing, setEditing] = useState(false);
  const card = play.cardOf(tag);
  if (!card) return null;
  /** @param {{label: string, value: number, full: number | null, is_length?: boolean}} stat */
  function gauge({ label, value, full, is_length }) {
    const figure = (/** @type {number} */ amount) => (is_length ? play.lengths.signed(amount) : amount);
    const amiss = full !== null && value < full;
    return html`<p class=${classes("gauge", { amiss })}><b>${figure(value)}${amiss && html`<small> of ${figure(full)}</small>`}</b>${label}</p>`;
  }
  return html`<${Sheet} title=${card.name} onClose=${onClose}>
    <div class="stack">
      ${
        editing
          ? html`<${play.controls?.Override} play=${play} card=${card} onDone=${() => setEditing(false)} />`
          : html`
            <p class="aside">${[capital(card.type), card.side, card.division, card.player].filter(Boolean).join(" · ")}</p>
            <ul class="limits large" aria-label="What limits her now">${card.limits.map((limit) => html`<li>${limit}</li>`)}</ul>
            <${DamageBoxes} rows=${card.boxes} onTap=${play.act} />
            <div class="card-figures">
              ${card.stats.map(gauge)}
              ${card.mounts.map(({ name, guns, full, fired }) => gauge({ label: capital(name) + (fired ? ", fired" : ""), value: guns, full }))}
            </div>
            ${!play.view.public.outcome && html`<button class="secondary" onClick=${() => setEditing(true)}>Override</button>`}
          `
      }
    </div>
  <//>`;
}
