// Draws a ship's card, bow to the right, with boxes to cross off where they lie on her.

import { classes, html } from "../ui.js";

const PLACES = { port: "Port", aft: "Aft", hull: "", fore: "Fore", starboard: "Starboard" };

/** @param {{rows: api.BoxRow[], onTap: (action: object) => void}} props */
export function DamageBoxes({ rows, onTap }) {
  if (!rows.length) return null;
  function row(/** @type {api.BoxRow} */ { label, place, boxes }) {
    const name = `${PLACES[place]} ${label}`.trim();
    const drawn = boxes.map(({ crossed, action }, index) =>
      action
        ? html`<button type="button" class=${classes("box", { crossed })} aria-label="${name}, box ${index + 1}" aria-pressed=${crossed}
            onClick=${() => onTap(action)} />`
        : html`<i class=${classes("box", { crossed })} />`,
    );
    const left = boxes.filter(({ crossed }) => !crossed).length;
    return html`<div class="box-row" role="group" aria-label="${name}: ${left} of ${boxes.length}">
      <small>${name}</small><div>${drawn}</div>
    </div>`;
  }
  return html`<div class="drawn-card">
    ${Object.keys(PLACES).map((place) => html`<div class="at-${place}">${rows.filter((each) => each.place === place).map(row)}</div>`)}
  </div>`;
}
