// Lists every ship by side. Once one is picked, each row gives its range from her.

import { age } from "../../lib/format.js";
import { doing, isTorpedo, keptFor } from "../../lib/pieces.js";
import { classes, html } from "../../lib/ui.js";
import { Badge } from "../../lib/icons.js";

/** @param {api.Measuring & {pieces: api.Piece[], problems: api.Problem[], onTap: (tag: number) => void}} props */
export function ShipList({ pieces, problems, onTap, ...measuring }) {
  const row = (/** @type {api.Piece} */ ship) =>
    html`<${Row} key=${ship.tag} ship=${ship} problem=${problems.find(({ tag }) => tag === ship.tag)} onTap=${onTap} ...${measuring} />`;
  return html`<${BySide} ships=${pieces.filter((piece) => !isTorpedo(piece))} row=${row} />`;
}

/** @param {{ships: api.Piece[], row: (ship: api.Piece) => unknown}} props */
export function BySide({ ships, row }) {
  return [...new Set(ships.map((ship) => ship.side))].map((side) => {
    const members = ships.filter((ship) => ship.side === side);
    return html`<section class="side" key=${side}>
      <h3><${Badge} livery=${members[0].livery} /><bdi>${side || "No side"}</bdi></h3>${members.map(row)}
    </section>`;
  });
}

/** @param {api.Measuring & {ship: api.Piece, problem?: api.Problem, onTap: (tag: number) => void}} props */
function Row({ ship, problem, from, to, ranges, lengths, onTap }) {
  const range = ranges.get(ship.tag);
  return html`
    <button class=${classes("row", { stale: ship.at?.stale || problem?.pressing, absent: !ship.at, doubtful: ship.at?.stale || from?.at.stale })}
      disabled=${!ship.at && !problem} aria-pressed=${ship.tag === from?.tag || ship.tag === to?.tag} onClick=${() => onTap(ship.tag)}>
      <bdi>${ship.name}</bdi>
      <small>${noteOn(ship, problem)}</small>
      <b>${range ? lengths.text(range.range) : ship.tag === from?.tag && "from"}</b>
    </button>
  `;
}

/** @param {api.Piece} ship @param {api.Problem} [problem] */
function noteOn({ at, gone, type }, problem) {
  if (problem?.cause === "twice") return problem.label;
  if (!at) return problem?.pressing ? problem.label : gone ? "off the floor" : "not seen yet";
  if (!at.stale) return doing(at) ?? keptFor(at) ?? type;
  return problem ? `${problem.label} · ${age(at.age_s)}` : `unseen for ${age(at.age_s)}`;
}
