// An answer from the server that is kept up to date.

import { get } from "./api.js";
import { useEffect, useRef, useState } from "./ui.js";

const RETRY_MS = 1500;
const REST_MS = 700;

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

/**
 * Asks again and again, while somebody is watching.
 * @param {() => Promise<any>} request
 * @param {unknown} [round] Another value forgets the answer. While it is false, the answer stays and none is sought.
 * @returns {{answer: any, problem: string}}
 */
export function useRepeated(request, round = true) {
  const [state, setState] = useState({ answer: undefined, problem: "" });
  const latest = useRef(request);
  latest.current = request;
  useEffect(() => {
    if (round === false) return;
    let wanted = true;
    setState({ answer: undefined, problem: "" });
    (async () => {
      while (wanted) {
        if (!document.hidden) {
          const next = await latest.current().then(
            (answer) => ({ answer, problem: "" }),
            (refusal) => ({ answer: undefined, problem: refusal.message }),
          );
          if (wanted) setState(next);
        }
        await new Promise((resume) => setTimeout(resume, REST_MS));
      }
    })();
    return () => (wanted = false);
  }, [round]);
  return state;
}
