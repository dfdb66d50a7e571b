// Draws several cameras' parts of the floor, with where they overlap and where none sees.

import { centreOf } from "../../lib/geometry.js";
import { classes, html } from "../../lib/ui.js";

const WIDTH = 1000;
const MARGIN = 30;

/** @param {{hall: api.HallMap, lines: api.Pair[], active: number, chosen?: string}} props */
export function HallMap({ hall, lines, active, chosen }) {
  const scale = (WIDTH - 2 * MARGIN) / hall.size[0];
  const at = (/** @type {api.Point} */ point) => point.map((length) => MARGIN + length * scale);
  /** @type {(look: string) => (outline: api.Point[]) => unknown} */
  const shape = (look) => (outline) => html`<polygon class=${look} points=${outline.map(at).join(" ")} />`;
  const middle = (/** @type {api.Point[]} */ outline) => at(centreOf(outline));
  const places = new Map(hall.anchors.map(({ tag, place }) => [tag, at(place)]));
  return html`<figure class="hall-map setup-panel">
    <svg viewBox="0 0 ${WIDTH} ${hall.size[1] * scale + 2 * MARGIN}" role="img" aria-label="The hall from above, and what each camera sees">
      ${hall.cameras.map(({ id, outline }) => shape(classes("seen", { chosen: id === chosen }))(outline))}
      ${hall.overlaps.map(shape("overlap"))}${hall.gaps.map(shape("gap"))}
      ${hall.cameras.map(({ name, outline }) => html`<text class="camera" x=${middle(outline)[0]} y=${middle(outline)[1] - 44}>${name}</text>`)}
      <${Tapes} lines=${lines} places=${places} active=${active} />
      ${hall.anchors.map(({ tag, place, shared }) => {
        const [x, y] = at(place);
        return html`<g class=${classes("anchor", { shared })}><circle cx=${x} cy=${y} r="9" /><text x=${x} y=${y + 34}>${tag}</text></g>`;
      })}
    </svg>
    <figcaption>
      <small>Shading is an overlap, and a filled anchor is shared. ${hall.gaps.length ? html`<b>No camera sees the dashed gap.</b>` : "There is no gap among the anchors."}</small>
    </figcaption>
  </figure>`;
}

/** Draws the tapes between anchors. @param {{lines: api.Pair[], places: Map<number, api.Point>, active: number}} props */
export function Tapes({ lines, places, active }) {
  return lines.map(({ from, to }, index) => {
    const ends = [places.get(from), places.get(to)];
    return (
      ends.every(Boolean) &&
      html`<polyline class=${classes("tape", { active: index === active })} points=${ends.join(" ")} />`
    );
  });
}
