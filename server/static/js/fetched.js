// An answer from the server that is kept up to date.

import { get } from "./api.js";
import { useEffect, useState } from "./ui.js";

const RETRY_MS = 1500;

/**
 * Asks again whenever `edition` changes, and until it is answered. Never returns another path's answer.
 * @param {string | undefined} path
 * @param {unknown} [edition]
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
