// Why tags are not being measured, and which of those reasons deserve the referee's attention.

/** @import {Play} from "./game/playContext.js" */
/** @import {Problem, State} from "../lib/types.js" */

/**
 * Whether the game has no need to see this piece: it is not in the game, or is sunk, dived or kept off the floor.
 * @param {Play} play
 * @param {number} tag
 */
function isExcused(play, tag) {
  const card = play.cardOf(tag);
  const dived = play.view.submarines.some((boat) => boat.tag === tag && boat.depth !== "surfaced");
  return !play.pieceOf(tag) || dived || card?.status === "sunk" || Boolean(card?.elsewhere);
}

/**
 * @param {State} state
 * @param {Play} [play]
 * @returns {Problem[]}
 */
export function problemsOf(state, play) {
  return state.problems.map((problem) => {
    const stray = problem.cause === "twice" || problem.cause === "not_in_fleet";
    const excused = !stray && Boolean(play) && isExcused(play, problem.tag);
    return { ...problem, excused, pressing: !excused && !problem.routine };
  });
}
