// The fleet, joined to where the camera last saw it.

/** @import {Chart, Piece, PlacedPiece, Position, Selection, State} from "./types.js" */

/** How many sides can be told apart before their looks repeat. */
export const LIVERIES = 4;

/**
 * @param {Chart} chart
 * @param {State} state
 * @param {number} lostS How long the server has been silent, which makes every place that much older.
 * @returns {Piece[]}
 */
export function piecesOf(chart, state, lostS) {
  const sides = [...new Set(chart.pieces.map((piece) => piece.side).filter(Boolean))];
  const positions = new Map(state.pieces.map((position) => [position.tag, position]));
  return chart.pieces.map((piece) => {
    const at = positions.get(piece.tag);
    return {
      ...piece,
      livery: piece.side ? sides.indexOf(piece.side) % LIVERIES : LIVERIES,
      gone: state.off_floor.includes(piece.tag),
      at: at && lostS ? { ...at, stale: true, age_s: at.age_s + lostS } : at,
    };
  });
}

/** @param {Piece} piece @returns {piece is PlacedPiece} */
export const isPlaced = (piece) => piece.at !== undefined;

/** @param {Piece} piece */
export const isTorpedo = (piece) => piece.type === "torpedo";

/** Anything that is not a ship. @param {Piece} piece */
export const isGear = (piece) => ["torpedo", "marker", "periscope"].includes(piece.type);

/** What a piece is doing, if it is anything but resting in view. @param {Position} at */
export function doing(at) {
  if (at.sunk) return "sunk";
  if (at.spent) return "spent";
  return at.state !== "moving" || at.stale ? undefined : at.lifted ? "lifted" : "moving";
}

/**
 * The first tap picks a ship and the second its target. A third starts a new pair.
 * @param {Selection} selection
 * @param {number | undefined} tag Undefined for open water, which clears it.
 * @returns {Selection}
 */
export function afterTap(selection, tag) {
  if (tag === undefined) return {};
  if (selection.from === undefined || selection.to !== undefined) return { from: tag };
  return selection.from === tag ? {} : { from: selection.from, to: tag };
}
