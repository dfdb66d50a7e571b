// Draws a ship's card from above, bow at the top, with boxes to cross off where they lie on her.

import { useChoice } from "../choosing.js";
import { guardLastTap } from "../doubleTaps.js";
import { Pill } from "../panelParts.js";
import { classes, html } from "../ui.js";

const PLACES = { fore: "Fore", port: "Port", hull: "", starboard: "Starboard", aft: "Aft" };
/** A side with more boxes than this has them two or more abreast. */
const MOST_IN_FILE = 20;

/** @param {api.BoxRow} row */
const nameOf = ({ place, label }) => `${PLACES[place]} ${label}`.trim();

/** A tap only picks a box, and `onMark` is given its action once that is confirmed. @param {{rows: api.BoxRow[], onMark: (action: object) => void}} props */
export function DamageBoxes({ rows, onMark }) {
  // Of boxes that do the same thing, the last is the one that will be crossed off.
  const [picked, pick] = useChoice((/** @type {string} */ wanted) =>
    rows
      .flatMap((row) => row.boxes.map((box, index) => ({ row, box, index })))
      .findLast(({ box }) => JSON.stringify(box.action) === wanted),
  );
  if (!rows.length) return null;

  /** @param {api.BoxRow["boxes"][number]} box */
  function tap(box) {
    guardLastTap();
    pick(box === picked?.box ? undefined : JSON.stringify(box.action));
  }
  function confirm() {
    if (picked?.box.action) onMark(picked.box.action);
    pick(undefined);
  }
  /** @param {api.BoxRow} row */
  function drawn(row) {
    const [name, { boxes, place }] = [nameOf(row), row];
    const isSide = place === "port" || place === "starboard";
    const left = boxes.filter(({ crossed }) => !crossed).length;
    const abreast = isSide ? { gridTemplateColumns: `repeat(${Math.ceil(boxes.length / MOST_IN_FILE)}, auto)` } : {};
    return html`<div class="box-row" role="group" aria-label="${name}: ${left} of ${boxes.length}">
      <small>${isSide ? html`${PLACES[place]}<br />${row.label}` : name}</small>
      <div style=${abreast}>
        ${boxes.map((box, index) => {
          const look = classes("box", { crossed: box.crossed, picked: box === picked?.box });
          const number = isSide && !box.crossed && index + 1;
          return box.action
            ? html`<button type="button" class=${look} aria-label="${name}, box ${index + 1}" aria-pressed=${box.crossed}
                onClick=${() => tap(box)}>${number}</button>`
            : html`<i class=${look} aria-hidden="true">${number}</i>`;
        })}
      </div>
    </div>`;
  }
  /** @param {string} place */
  const at = (place) => html`<div class="at-${place}">${rows.filter((each) => each.place === place).map(drawn)}</div>`;
  const verb = picked?.box.crossed ? "Restore" : "Cross off";
  return html`<div class="damage-boxes">
    <div class=${classes("drawn-card", { plain: rows.every(({ place }) => place === "hull") })}>
      <small class="at-bow">Bow</small>${Object.keys(PLACES).map(at)}<small class="at-stern">Stern</small>
    </div>
    ${
      picked &&
      html`<div class="box-question" role="group" aria-label="Confirm">
        <p role="status"><b>${nameOf(picked.row)}</b>, box ${picked.index + 1}</p>
        <${Pill} onClick=${() => pick(undefined)}>Cancel<//>
        <${Pill} strong onClick=${confirm}>${verb}<//>
      </div>`
    }
  </div>`;
}
