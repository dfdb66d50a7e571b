// Draws where one ship has been. It shows no other piece and nothing that she did submerged, so her player may look.

import { useFetched } from "../../lib/fetching.js";
import { boxAround, line } from "../../lib/geometry.js";
import { Sheet } from "../../lib/Sheet.js";
import { html } from "../../lib/ui.js";

/** @import {Play} from "./playContext.js" */

const [WIDTH, HEIGHT, MARGIN] = [340, 260, 28];
const LEAST_SPAN_IN = 18;
const MOST_ENTRIES = 500;

/** @param {api.LogLine[]} lines Newest first. @param {number} tag */
export const movesIn = (lines, tag) =>
  lines
    .filter((each) => each.standing === "stands")
    .reverse()
    .flatMap(({ turn, results }) =>
      results
        .flatMap((result) => result.facts)
        .filter((fact) => fact.fact === "track")
        .filter((track) => track.ship === tag && !track.submerged && track.points_in.length > 0)
        .map((track) => ({ ...track, turn })),
    );

/** @param {{play: Play, tag: number, moves: ReturnType<typeof movesIn>}} props */
export function TrackDrawing({ play, tag, moves }) {
  const [west, south, east, north] = boxAround(moves.flatMap((move) => move.points_in));
  const scale = Math.min(
    (WIDTH - 2 * MARGIN) / Math.max(east - west, LEAST_SPAN_IN),
    (HEIGHT - 2 * MARGIN) / Math.max(north - south, LEAST_SPAN_IN),
  );
  const screen = (/** @type {api.Point} */ [x, y]) => [
    WIDTH / 2 + (x - (west + east) / 2) * scale,
    HEIGHT / 2 - (y - (south + north) / 2) * scale,
  ];
  const at = (/** @type {api.Point} */ point_in) => `translate(${screen(point_in).join(" ")})`;
  const step_in = play.lengths.step(40 / scale);
  return html`<svg class="ship-track livery-${play.liveryOf(tag)}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img"
    aria-label="The track of ${play.nameOf(tag)}">
    ${play.setup.scenario.areas.map(({ kind, corners_in }) => html`<path class="ground-${kind}" d="${line(corners_in.map(screen))}z" />`)}
    ${moves.map(
      ({ points_in, seen, turn }, index) => html`
        <path class=${seen ? "way" : "way inferred"} d=${line(points_in.map(screen))} />
        ${
          turn !== moves[index + 1]?.turn &&
          html`<g transform=${at(points_in[points_in.length - 1])}><circle r="4" /><text y="-9">${moves.length > 1 ? turn : "End"}</text></g>`
        }
      `,
    )}
    <g transform=${at(moves[0].points_in[0])}><circle class="start" r="4" /><text y="18">Start</text></g>
    <g class="scale" transform="translate(10 ${HEIGHT - 8})">
      <path d="M0-4v4h${step_in * scale}v-4" /><text x=${step_in * scale + 6}>${play.lengths.mark(step_in)}</text>
    </g>
    <text x=${WIDTH - 18} y="18">N ↑</text>
  </svg>`;
}

/** @param {{play: Play, tag: number, onClose: () => void}} props */
export function TrackSheet({ play, tag, onClose }) {
  const lines = useFetched(`/game/log?limit=${MOST_ENTRIES}&tag=${tag}`, play.page.entries)?.entries;
  const moves = movesIn(lines ?? [], tag);
  /** @param {number} turn */
  function row(turn) {
    const made = moves.filter((move) => move.turn === turn);
    const ends = made.map(({ points_in }) => [points_in[0], points_in[points_in.length - 1]]);
    const [east_in, north_in] = [0, 1].map((axis) => ends.reduce((sum, [from, to]) => sum + to[axis] - from[axis], 0));
    const length_in = made.reduce((sum, move) => sum + move.length_in, 0);
    return html`<li><span>Turn ${turn}: ${play.lengths.text(length_in)}</span><small>${play.lengths.directions(east_in, north_in)}</small></li>`;
  }
  return html`<${Sheet} title="Track of ${play.nameOf(tag)}" covering onClose=${onClose}>
    <div class="stack">
      ${
        moves.length
          ? html`<${TrackDrawing} play=${play} tag=${tag} moves=${moves} />
              <p class="aside">
                Her player may see this. Each figure marks the end of a turn, and a dashed line was worked out from its ends.
                ${lines?.length === MOST_ENTRIES && " Her earliest moves are left out."}
              </p>
              <ol class="working">${[...new Set(moves.map((move) => move.turn))].reverse().map(row)}</ol>`
          : html`<p class="aside">${lines ? "No move of hers has been measured." : "Reading the log…"}</p>`
      }
    </div>
  <//>`;
}
