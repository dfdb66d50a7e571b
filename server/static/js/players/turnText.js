// What anybody may know of the turn, in words.

import { Badge } from "../lib/icons.js";
import { LIVERIES } from "../lib/pieces.js";
import { html } from "../lib/ui.js";

/** @import {PublicView} from "../lib/types.js" */

/** @param {{side: string, sides: string[]}} props */
export function SideBadge({ side, sides }) {
  return html`<${Badge} livery=${sides.includes(side) ? sides.indexOf(side) % LIVERIES : LIVERIES} />`;
}

/** @param {PublicView} view The rules' public view. */
export function turnTitle({ turn, outcome }) {
  if (outcome) return outcome.winner ? `${outcome.winner} wins` : "Game over";
  return turn ? `Turn ${turn}` : "Setting up";
}

/** @param {PublicView} view The rules' public view. */
export function turnDetail({ turn, go, outcome }) {
  if (outcome) return outcome.reason;
  if (!go) return turn ? "Waiting for the next turn" : "Waiting for the first turn";
  return `${go.player ? `${go.player} (${go.side})` : go.side || "Everybody"} to ${go.phase.replaceAll("_", " ")}`;
}
