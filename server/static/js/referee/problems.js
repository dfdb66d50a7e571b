// Decides which of the reasons for a tag not being measured deserve the referee's attention.

/** @import {Play} from "./game/playContext.js" */

/** Tells whether a problem is of a tag that should not be on the floor. @param {api.TagProblem} problem */
export const isStray = ({ cause }) => cause === "twice" || cause === "not_in_fleet";

/**
 * Tells whether the game has no need to see this piece: it is not in the game, or is sunk, dived or kept off the floor.
 * @param {Play} play
 * @param {number} cameraTag
 */
function isExcused(play, cameraTag) {
  const tag = play.fleet.game_tags[cameraTag];
  return (
    Boolean(play.paused) ||
    !play.pieceOf(tag) ||
    play.cardOf(tag)?.status === "sunk" ||
    Boolean(play.controls?.hiddenAs(play, tag))
  );
}

/**
 * @param {api.FloorState} state
 * @param {Play} [play]
 * @returns {api.Problem[]}
 */
export function problemsOf(state, play) {
  return state.problems.map((problem) => {
    const excused = !isStray(problem) && play !== undefined && isExcused(play, problem.tag);
    return { ...problem, excused, pressing: !excused && !problem.routine };
  });
}
