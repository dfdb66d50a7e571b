// The game in play, kept up with the server. Here a name ending `_in` is in inches, whatever the chart's units.

import { get } from "../api.js";
import { listen } from "../feed.js";
import { useEffect, useState } from "../ui.js";

const RETRY_MS = 1500;

/**
 * Asks again whenever `edition` changes, and until it is answered. Never returns another path's answer.
 * @param {string | undefined} path
 * @param {unknown} edition
 */
export function useFetched(path, edition) {
  const [answer, setAnswer] = useState(undefined);
  useEffect(() => {
    let wanted = true;
    const ask = () =>
      get(path).then(
        (value) => wanted && setAnswer({ path, value }),
        ({ status }) => {
          if (status && status < 500) return wanted && setAnswer(undefined);
          setTimeout(() => wanted && ask(), RETRY_MS);
        },
      );
    if (path) ask();
    return () => (wanted = false);
  }, [path, edition]);
  return path && answer?.path === path ? answer.value : undefined;
}

/**
 * @typedef {object} Game The API's `RefereePage`, with its `GameSetup`.
 * @property {string} id
 * @property {any} page
 * @property {any} setup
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
  const ready = state?.game && setup?.id === state.id;
  const refresh = () => get("/game").then(hear, () => {});
  return {
    known: Boolean(state && (ready || !state.game)),
    game: ready ? { id: state.id, page: state.game, setup, refresh } : undefined,
    trouble: state?.trouble,
  };
}
