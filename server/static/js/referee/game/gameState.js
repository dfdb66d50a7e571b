// Follows the game in play. Here a name ending `_in` is in inches, whatever the chart's units.

import { follow } from "../../lib/eventStream.js";
import { get } from "../../lib/api.js";
import { POLL_MS } from "../floorState.js";
import { useFetched } from "../../lib/fetching.js";
import { useRuleSetPages } from "../../lib/ruleSetPages.js";
import { useEffect, useState } from "../../lib/ui.js";
import * as defaults from "./defaultControls.js";

/**
 * @typedef {object} Game The API's `RefereePage`, with its `GameSetup`.
 * @property {string} id
 * @property {api.RefereePage} page
 * @property {api.GameSetup} setup
 * @property {api.Pause | null} paused
 * @property {api.FleetState} fleet
 * @property {defaults.Controls} controls
 * @property {() => Promise<void>} refresh
 */

/** @returns {{known: boolean, game?: Game, trouble?: string | null}} */
export function useGame() {
  const [state, setState] = useState(/** @type {api.GameState | undefined} */ (undefined));
  // An answer and the stream may cross, and a log only ever grows.
  const hear = (/** @type {api.GameState} */ next) =>
    setState((last) =>
      last?.game && last.id === next.id && next.game && last.game.entries > next.game.entries ? last : next,
    );
  useEffect(() => follow({ events: "/game/events", name: "game", poll: "/game", pollMs: POLL_MS }, hear), []);
  const setup = useFetched(
    state?.id ? `/game/setup?${encodeURIComponent(state.id)}` : undefined,
    state?.fleet?.edition,
  );
  const controls = useRuleSetPages(state?.game?.has_pages ? state.game.rules : undefined, "referee", defaults);
  const refresh = () => get("/game").then(hear, () => {});
  const { id, game: page, paused = null, fleet } = state ?? {};
  const game =
    page && fleet && controls && setup && setup.id === id
      ? { id, page, setup, paused, fleet, controls, refresh }
      : undefined;
  return { known: Boolean(state && (game || !page)), game, trouble: state?.trouble };
}
