// Draws how the trial's sheets lie on a table, and which distance to tape.

import { html } from "../lib/ui.js";

const ANCHORS = { A: [42, 148], B: [278, 26], C: [42, 26], D: [278, 148], E: [160, 26], F: [160, 148] };
const SHIPS = [
  [105, 62, 5, 0],
  [62, 92, 20, 0],
  [215, 118, 170, 1],
  [262, 88, 190, 1],
];

export function TablePlan() {
  return html`<svg class="trial-plan" viewBox="0 0 320 174" role="img"
    aria-label="Six anchors lie round the ships. The tape runs from A, in one corner, to B, in the opposite one.">
    ${Object.entries(ANCHORS).map(
      ([letter, [x, y]]) => html`<g transform="translate(${x} ${y})">
        <path class="trial-square" fill-rule="evenodd" d="M-12-12h24v24h-24zM-7-7h7v14h7v-7h-14z" />
        <text x=${x < 100 ? -25 : 25} y="6">${letter}</text>
      </g>`,
    )}
    ${SHIPS.map(
      ([x, y, turn, side]) => html`<path class="trial-hull livery-${side}" d="M22 0q-8-6-18-6h-24v12h24q10 0 18-6z"
        transform="translate(${x} ${y}) rotate(${turn})" />`,
    )}
    <path class="trial-tape" d="M${ANCHORS.A}L${ANCHORS.B}" />
    ${[ANCHORS.A, ANCHORS.B].map(([x, y]) => html`<circle class="trial-tape" cx=${x} cy=${y} r="4" />`)}
    <text class="trial-tape-words" transform="translate(160 106) rotate(-27.3)">Tape this</text>
  </svg>`;
}
