// Gives components the server's answers, kept up to date, and the progress of their own requests.

import { asRefusal, get } from "./api.js";
import { useEffect, useRef, useState } from "./ui.js";

const RETRY_MS = 1500;
const REST_MS = 700;
const SETTLE_MS = 350;

/** @typedef {ReturnType<typeof useWork>} Work */

/** Runs requests, and tells whether one is under way and why the last was refused. */
export function useWork(firstProblem = "") {
  const [state, setState] = useState(
    /** @type {{busy: boolean, problem: string, code?: string}} */ ({ busy: false, problem: firstProblem }),
  );
  /** @template T @param {() => Promise<T>} work */
  async function run(work) {
    setState({ busy: true, problem: "" });
    try {
      const result = await work();
      setState({ busy: false, problem: "" });
      return result;
    } catch (error) {
      const { message, problem } = asRefusal(error);
      setState({ busy: false, problem: message, code: problem?.code });
    }
  }
  return { run, clearProblem: () => setState((before) => ({ busy: before.busy, problem: "" })), ...state };
}

/**
 * Asks again whenever `edition` changes, and until it is answered. Never returns another path's answer.
 * @template {string} P
 * @param {P | undefined} path
 * @param {unknown} [edition]
 */
export function useFetched(path, edition) {
  const [answer, setAnswer] = useState(/** @type {{path: P, value: api.Reply<`GET ${P}`>} | undefined} */ (undefined));
  useEffect(() => {
    if (!path) return;
    let wanted = true;
    const ask = () =>
      get(path).then(
        (value) => wanted && setAnswer({ path, value }),
        ({ status }) => {
          if (status && status < 500) return wanted && setAnswer(undefined);
          setTimeout(() => wanted && ask(), RETRY_MS);
        },
      );
    ask();
    return () => (wanted = false);
  }, [path, edition]);
  return path && answer?.path === path ? answer.value : undefined;
}

/**
 * Does some work again and again while the page is in view, until the function that it returns is called.
 * @param {(unwanted: AbortSignal) => Promise<unknown>} work
 * @param {number} restMs
 */
export function repeat(work, restMs) {
  const stop = new AbortController();
  (async () => {
    while (!stop.signal.aborted) {
      if (!document.hidden) await work(stop.signal);
      await new Promise((resume) => setTimeout(resume, restMs));
    }
  })();
  return () => stop.abort();
}

/**
 * Asks what the camera sees again and again. A refusal takes the place of the last answer.
 * @template T
 * @param {() => Promise<T>} request
 * @param {unknown} [round] Another value forgets the answer. While it is false, the answer stays and none is sought.
 */
export function useRepeated(request, round = true) {
  const [state, setState] = useState(/** @type {{answer?: T, problem?: string}} */ ({}));
  const latest = useRef(request);
  latest.current = request;
  async function askOnce(/** @type {AbortSignal} */ unwanted) {
    const next = await outcomeOf(latest.current());
    if (!unwanted.aborted) setState(next);
  }
  useEffect(() => {
    if (round === false) return;
    setState({});
    return repeat(askOnce, REST_MS);
  }, [round]);
  return state;
}

/** Polls a route. The last answer stays through a refusal. @template {string} P @param {P} path @param {number} restMs */
export function usePolled(path, restMs) {
  const [state, setState] = useState(/** @type {{answer?: api.Reply<`GET ${P}`>, problem?: string}} */ ({}));
  const count = useRef({ asked: 0, shown: 0 }).current;
  async function refresh() {
    const number = ++count.asked;
    const next = await outcomeOf(get(path));
    // A slow answer must not replace a newer one.
    if (number < count.shown) return;
    count.shown = number;
    setState((before) => ({ ...before, ...next }));
  }
  useEffect(() => repeat(refresh, restMs), [path]);
  return { ...state, refresh };
}

/**
 * Asks again whenever typing pauses. The last good answer stays meanwhile.
 * @template T
 * @param {unknown} question Compared as JSON. Nothing is asked while it is undefined.
 * @param {() => Promise<T>} request
 */
export function useDebounced(question, request) {
  const asked = JSON.stringify(question);
  const [state, setState] = useState(/** @type {{answer?: T, problem?: string, to?: string}} */ ({}));
  useEffect(() => {
    if (asked === undefined) return;
    let wanted = true;
    async function askOnce() {
      const next = await outcomeOf(request());
      if (wanted) setState((before) => ({ ...before, ...next, to: asked }));
    }
    const timer = setTimeout(askOnce, state.to ? SETTLE_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [asked]);
  return { ...state, fresh: state.to === asked };
}

/** @type {<T>(request: Promise<T>) => Promise<{answer?: T, problem: string}>} */
const outcomeOf = (request) =>
  request.then(
    (answer) => ({ answer, problem: "" }),
    (refusal) => ({ problem: refusal.message }),
  );
