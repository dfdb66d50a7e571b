// Every ship by side. Once one is picked, each row gives its range from her.

import { age } from "../format.js";
import { doing, isTorpedo } from "../pieces.js";
import { classes, html } from "../ui.js";
import { Badge } from "./icons.js";

/** @import {Piece} from "../types.js" */
/** @import {Measuring} from "./Readout.js" */

/** @param {Measuring & {pieces: Piece[], onTap: (tag: number) => void}} props */
export function ShipList({ pieces, onTap, ...measuring }) {
  const ships = pieces.filter((piece) => !isTorpedo(piece));
  return [...new Set(ships.map((ship) => ship.side))].map((side) => {
    const members = ships.filter((ship) => ship.side === side);
    return html`<section class="side" key=${side}>
      <h3><${Badge} livery=${members[0].livery} /><bdi>${side || "No side"}</bdi></h3>
      ${members.map((ship) => html`<${Row} key=${ship.tag} ship=${ship} onTap=${onTap} ...${measuring} />`)}
    </section>`;
  });
}

/** @param {Measuring & {ship: Piece, onTap: (tag: number) => void}} props */
function Row({ ship, from, to, ranges, lengths, onTap }) {
  const range = ranges.get(ship.tag);
  const absence = ship.gone ? "off the floor" : "not seen yet";
  const note = !ship.at ? absence : ship.at.stale ? `unseen for ${age(ship.at.age_s)}` : (doing(ship.at) ?? ship.type);
  return html`
    <button class=${classes("row", { stale: ship.at?.stale, doubtful: ship.at?.stale || from?.at.stale })}
      disabled=${!ship.at} aria-pressed=${ship.tag === from?.tag || ship.tag === to?.tag} onClick=${() => onTap(ship.tag)}>
      <bdi>${ship.name}</bdi>
      <small>${note}</small>
      <b>${range ? lengths.text(range.range) : ship.tag === from?.tag && "from"}</b>
    </button>
  `;
}
