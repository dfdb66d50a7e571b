// How far the chart can be trusted just now.

import { age } from "../format.js";
import { html } from "../ui.js";
import { Icon } from "./icons.js";

/** @import {CameraStatus, Piece, State} from "../types.js" */

const CONDITIONS = { starting: "Starting", watching: "Live", stale: "Stale", lost: "No contact" };

/** @param {{camera: CameraStatus, lostS: number, demo?: boolean}} props */
export function Lamp({ camera, lostS, demo }) {
  const condition = lostS ? "lost" : camera.condition;
  const word = condition === "stale" && camera.age_s === null ? "Not measuring" : CONDITIONS[condition];
  return html`<p class="lamp ${condition}">${word}${demo && " · demo"}</p>`;
}

/**
 * @param {State} state
 * @param {Piece[]} pieces
 * @param {number} lostS
 * @returns {[string, string][]} Headlines, each with its cure.
 */
function troubles({ camera, duplicates, pieces: positions }, pieces, lostS) {
  if (lostS)
    return [[`No contact with Foretop for ${age(lostS)}.`, "Check the Wi-Fi. This page keeps trying."]];
  if (camera.condition === "stale") {
    const since =
      camera.age_s === null ? "The camera is not measuring." : `Nothing measured for ${age(camera.age_s)}.`;
    return [[since, camera.message ?? ""]];
  }
  if (camera.condition === "watching" && pieces.length && !positions.length && !duplicates.length) {
    return [["No ships in sight.", "Put them on the floor with their tags facing up."]];
  }
  return pieces
    .filter((piece) => duplicates.includes(piece.tag))
    .map((piece) => [`${piece.name} is on the floor twice.`, `Take away the spare tag ${piece.tag}.`]);
}

/** @param {{state: State, pieces: Piece[], lostS: number}} props */
export function Notices({ state, pieces, lostS }) {
  return html`<div class="notices" role="status">
    ${troubles(state, pieces, lostS).map(
      ([headline, cure]) =>
        html`<p class="warning"><${Icon} name="warning" /><span><b>${headline}</b> ${cure}</span></p>`,
    )}
  </div>`;
}
