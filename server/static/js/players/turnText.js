// Puts into words what anybody may know of the turn.

/** @param {api.PublicView} view The rules' public view. */
export function turnTitle({ turn, outcome }) {
  if (outcome) return outcome.winner ? `${outcome.winner} wins` : "Game over";
  return turn ? `Turn ${turn}` : "Setting up";
}

/** @param {api.PublicView} view The rules' public view. */
export function turnDetail({ turn, go, outcome }) {
  if (outcome) return outcome.reason;
  if (!go) return turn ? "Waiting for the next turn" : "Waiting for the first turn";
  return `${go.player ? `${go.player} (${go.side})` : go.side || "Everybody"} to ${go.phase.replaceAll("_", " ")}`;
}
