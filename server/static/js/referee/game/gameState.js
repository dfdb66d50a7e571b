// The game in play, kept up with the server. Here a name ending `_in` is in inches, whatever the chart's units.

import { get } from "../../lib/api.js";
import { listen } from "../floorState.js";
import { useFetched } from "../../lib/fetching.js";
import { useRuleSetPages } from "../../lib/ruleSetPages.js";
import { useEffect, useState } from "../../lib/ui.js";
import * as defaults from "./defaultControls.js";

/** @import {GameSetup, RefereePage} from "../../lib/types.js" */

/**
 * @typedef {object} Game The API's `RefereePage`, with its `GameSetup`.
 * @property {string} id
 * @property {RefereePage} page
 * @property {GameSetup} setup
 * @property {typeof defaults} controls
 * @property {() => Promise<void>} refresh
 */

/** @returns {{known: boolean, game?: Game, trouble?: string | null}} */
export function useGame() {
  const [state, setState] = useState(undefined);
  // An answer and the stream may cross, and a log only ever grows.
  const hear = (next) =>
    setState((last) => (last?.game && last.id === next.id && last.game.entries > next.game.entries ? last : next));
  useEffect(() => listen(hear, { events: "/game/events", name: "game", poll: "/game" }), []);
  const setup = useFetched(state?.id ? `/game/setup?${encodeURIComponent(state.id)}` : undefined);
  const controls = useRuleSetPages(state?.game?.has_pages ? state.game.rules : undefined, "referee", defaults);
  const ready = state?.game && controls && setup?.id === state.id;
  const refresh = () => get("/game").then(hear, () => {});
  return {
    known: Boolean(state && (ready || !state.game)),
    game: ready ? { id: state.id, page: state.game, setup, controls, refresh } : undefined,
    trouble: state?.trouble,
  };
}
