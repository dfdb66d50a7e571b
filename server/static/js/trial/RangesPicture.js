// Draws the ranges on the photograph that they were measured in, and lists them beside it.

import { Problem } from "../lib/fields.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { cropFor, freeSpots } from "./layout.js";

const NAME_BOX = [52, 20];

/** @param {{measured: api.TrialRanges, source: string, lengths: api.Ruler, children: unknown}} props */
export function RangesPicture({ measured, source, lengths, children }) {
  const [picked, pick] = useState(/** @type {number | undefined} */ (undefined));
  const ships = Object.fromEntries(measured.ships.map((ship) => [ship.tag, ship]));
  const name = (/** @type {number} */ tag) => ships[tag].name;
  return html`<div class="setup-columns">
    <${Picture} measured=${measured} source=${source} lengths=${lengths} picked=${picked} />
    <div>
      <div class="form-list trial-ranges">
        ${measured.ranges.map(
          (range, index) => html`<button class="row" aria-pressed=${index === picked}
            onClick=${() => pick(index === picked ? undefined : index)}>
            <span>${name(range.from_tag)} to ${name(range.to_tag)}</span>
            <b>${lengths.text(range.range_in)}</b><small>${lengths.error(range.sigma_in)}</small>
          </button>`,
        )}
      </div>
      ${measured.notes.map((text) => html`<${Problem} text=${text} />`)}
      ${children}
      <p class="aside">Two ranges in three fall within their ± figure, and nineteen in twenty within twice that.</p>
    </div>
  </div>`;
}

/**
 * It is drawn in the screen's own pixels, so that its labels are as large on a phone as on a laptop.
 * @param {{measured: api.TrialRanges, source: string, lengths: api.Ruler, picked?: number}} props
 */
function Picture({ measured, source, lengths, picked }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const [room, setRoom] = useState(360);
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([{ contentRect }]) => setRoom(contentRect.width));
    if (frame.current) watcher.observe(frame.current);
    return () => watcher.disconnect();
  }, []);

  // A phone has room only for the ships.
  const [left, top, across, down] =
    room < 600
      ? cropFor(measured.ships, 0.18, measured.size_px)
      : cropFor([...measured.anchors, ...measured.ships], 0.09, measured.size_px);
  const scale = Math.min(room / across, Math.max(innerHeight * 0.78, 300) / down);
  const [width, height] = [across * scale, down * scale];
  const at = Object.fromEntries(
    measured.ships.map(({ tag, at_px: [u, v] }) => [tag, [(u - left) * scale, (v - top) * scale]]),
  );
  const shown = measured.ranges.filter((_, index) => picked === undefined || index === picked);
  const lines = shown.map((range) => [at[range.from_tag], at[range.to_tag]]);
  const rangeBox = [lengths.notation === "metric" ? 66 : 54, 34];
  const spots = freeSpots(Object.values(at), lines, NAME_BOX, rangeBox, [width, height]);
  const plate = (/** @type {number[]} */ [w, h]) =>
    html`<rect x=${-w / 2} y=${-h / 2} width=${w} height=${h} rx="6" />`;
  return html`<figure ref=${frame} class="trial-picture">
    <svg width=${width} height=${height} role="img" aria-label="The picture, with a line and a range between each two ships">
      <image href=${source} x=${-left * scale} y=${-top * scale} width=${measured.size_px[0] * scale}
        height=${measured.size_px[1] * scale} preserveAspectRatio="none" />
      ${["trial-halo", "trial-line"].map((look) => html`<path class=${look} d=${lines.map(([from, to]) => `M${from}L${to}`).join("")} />`)}
      ${spots.ranges.map(({ at, foot }) => html`<path class="trial-leader" d="M${foot}L${at}" />`)}
      ${measured.ships.map(
        ({ tag, name, side }, index) => html`
          <circle data-tag=${tag} cx=${at[tag][0]} cy=${at[tag][1]} r="4" />
          <g class=${classes("trial-name", { "trial-red": side === "Red" })} transform="translate(${spots.names[index].at})">
            ${plate(NAME_BOX)}<text y="5">${name}</text>
          </g>`,
      )}
      ${shown.map(
        (range, index) => html`<g class="trial-range" transform="translate(${spots.ranges[index].at})">
          ${plate(rangeBox)}<text y="-1">${lengths.text(range.range_in)}</text>
          <text class="trial-error" y="12">${lengths.error(range.sigma_in)}</text>
        </g>`,
      )}
    </svg>
  </figure>`;
}
