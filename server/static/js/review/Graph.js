// Draws the axes of a small graph.

import { html } from "../lib/ui.js";

/** @typedef {{low: number, high: number, ticks: number[], text: (value: number) => string}} Axis */
/** @typedef {(x: number, y: number) => api.Point} Placer Gives the place on the graph of a pair of values. */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, FOOT] = [340, 170, 42, 12, 10, 24];

/** Returns a few round numbers between two others. @param {number} low @param {number} high */
export function ticksBetween(low, high, least = 0) {
  const rough = Math.max((high - low) / 4, least, 1e-9);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((each) => each * power >= rough) ?? 10) * power;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(6)),
  );
}

/** @param {{title: string, x: Axis, y: Axis, children: (at: Placer) => unknown}} props `children` draws the data. */
export function Graph({ title, x, y, children }) {
  /** @param {Axis} axis @param {number} value */
  const share = (axis, value) => (value - axis.low) / (axis.high - axis.low || 1);
  /** @type {Placer} */
  const at = (across, up) => [
    LEFT + share(x, across) * (WIDTH - LEFT - RIGHT),
    HEIGHT - FOOT - share(y, up) * (HEIGHT - FOOT - TOP),
  ];
  return html`<figure class="graph">
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${title}>
      ${y.ticks.map((value) => {
        const down = at(0, value)[1];
        return html`<path class=${value ? "rule" : "zero"} d="M${LEFT} ${down}H${WIDTH - RIGHT}" /><text class="up" x=${LEFT - 5} y=${down + 4}>${y.text(value)}</text>`;
      })}
      ${x.ticks.map((value) => html`<text x=${at(value, 0)[0]} y=${HEIGHT - 6}>${x.text(value)}</text>`)}
      ${children(at)}
    </svg>
  </figure>`;
}
