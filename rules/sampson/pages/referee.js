// All that the referee's page needs of Sampson. These replace the names in game/defaultControls.js.

import { Spotting, Torpedoes, Weather } from "./referee/Chores.js";
import { DepthCharges, Dive, Helm, Launch, statOf } from "./referee/orders.js";

export { Chores } from "./referee/Chores.js";
export { Dowels as Due } from "./referee/Dowels.js";
export { Override } from "./referee/Override.js";
export { Shot } from "./referee/Shot.js";

/** @import {Play} from "/static/js/referee/game/playContext.js" */

/** Panels for rulings that belong to no one ship, by title. */
export const rulings = () => ({ Spotting, Weather, "Torpedo by hand": Torpedoes });

/** The fields that a correction offers, by action, even where the entry left them empty. */
export const CORRECTABLE = {
  fire: ["firer", "target", "estimate_in", "taped_range_in", "verdict", "guns"],
  launch: ["ship", "bearing_rad", "after_in"],
};

/** @param {Play} play @param {api.Card} card */
export function ordersFor(play, card) {
  if (card.status !== "afloat" || !play.view.public.turn) return [];
  return [
    play.view.submarines.some((boat) => boat.tag === card.tag) && { title: "Dive or move", Panel: Dive },
    statOf(card, "torpedoes") && { title: "Torpedo", Panel: Launch, repeats: true },
    statOf(card, "depth_attacks") && { title: "Depth charges", Panel: DepthCharges },
    card.effects.length > 0 && { title: "Helm order", Panel: Helm },
  ].filter(Boolean);
}

/** @param {Play} play @param {api.Card} card */
export function targetsFor({ view }, card) {
  const dived = (/** @type {number} */ tag) =>
    view.submarines.some((boat) => boat.tag === tag && boat.depth === "submerged");
  if (!view.public.turn || !card.mounts.length || dived(card.tag)) return [];
  return view.cards.filter((other) => other.side !== card.side && other.status === "afloat" && !dived(other.tag));
}

/** The ship that a tapped piece stands for: a periscope is its boat. @param {Play} play @param {number} tag */
export function shipFor(play, tag) {
  const { type, side } = play.pieceOf(tag) ?? {};
  const boats = play.view.submarines.filter(
    (boat) => boat.depth === "periscope" && play.pieceOf(boat.tag)?.side === side,
  );
  return type === "periscope" && boats.length === 1 ? boats[0].tag : tag;
}
