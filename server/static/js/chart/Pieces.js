// Draws hulls, torpedoes and their names.

import { BADGES } from "../lib/icons.js";
import { doing, isTorpedo } from "../lib/pieces.js";
import { classes, html } from "../lib/ui.js";
import { clamp, line, towards } from "../lib/geometry.js";
import { BADGE_PX } from "./labels.js";

/** @import {Label} from "./labels.js" */
/** @import {Shape} from "./shapes.js" */

/** @param {{shape: Shape, picked: boolean}} props */
export function Piece({ shape, picked }) {
  const { piece, outline, mast, stern, beam, angle } = shape;
  const look = classes(`piece livery-${piece.livery} ${doing(piece.at) ?? ""}`, { stale: piece.at.stale });
  if (isTorpedo(piece)) {
    return html`<g class="${look} torpedo" data-tag=${piece.tag}>
      <path class="dowel" d=${line([stern, mast])} />
      <path class="tip" d="${line([mast, towards(mast, angle + 158, 8), towards(mast, angle - 158, 8)])}z" />
    </g>`;
  }
  return html`<g class=${look} data-tag=${piece.tag}>
    ${picked && html`<path class="halo" d="${line(outline)}z" />`}
    <path class="hull" d="${line(outline)}z" />
    <circle class="mast" cx=${mast[0]} cy=${mast[1]} r=${clamp(beam / 5, 1.2, 3.5)} />
  </g>`;
}

/** @param {{label: Label<Shape>, picked: boolean}} props */
export function Name({ label: { shape, text, size, box, leader }, picked }) {
  const { piece } = shape;
  const torpedo = isTorpedo(piece);
  const [left, middle] = [box[0] + 2, (box[1] + box[3]) / 2];
  return html`<g class=${classes(`label livery-${piece.livery}`, { picked, torpedo, stale: piece.at.stale, spent: piece.at.spent })}>
    ${leader && html`<path class="leader" d=${line(leader)} />`}
    ${
      !torpedo &&
      html`<path class="badge" d=${BADGES[piece.livery]} transform="translate(${left + 4.5} ${middle}) scale(0.85)" />`
    }
    <text x=${left + (torpedo ? 0 : BADGE_PX)} y=${middle} font-size=${size}>${text}</text>
  </g>`;
}
