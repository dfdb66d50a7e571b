// State that the steps keep, and answers that they wait for.

import { INCHES } from "../lib/format.js";
import { useEffect, useState } from "../lib/ui.js";

const SETTLE_MS = 350;

/**
 * State that outlasts another step, or a phone that reloads the page. Setting it to undefined forgets it.
 * @template T
 * @param {string} name
 * @returns {[T | undefined, (value: T | undefined) => void]}
 */
export function useSessionState(name) {
  const key = `foretop.setup.1.${name}`;
  const [value, setValue] = useState(() => {
    try {
      return JSON.parse(sessionStorage.getItem(key)) ?? undefined;
    } catch {
      return undefined;
    }
  });
  function keep(next) {
    setValue(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next ?? null));
    } catch {
      // It still lasts as long as the step is open.
    }
  }
  return [value, keep];
}

/**
 * Asks again whenever typing pauses. The last good answer stays meanwhile.
 * @param {unknown} question Compared as JSON. Nothing is asked while it is undefined.
 * @param {(question: any) => Promise<any>} request
 * @returns {{answer: any, problem: string, fresh: boolean}}
 */
export function useAnswer(question, request) {
  const asked = JSON.stringify(question);
  const [state, setState] = useState({ answer: undefined, problem: "", to: "" });
  useEffect(() => {
    if (asked === undefined) return;
    let wanted = true;
    const settle = (changes) => wanted && setState((before) => ({ ...before, ...changes, to: asked }));
    const timer = setTimeout(
      () =>
        request(question).then(
          (answer) => settle({ answer, problem: "" }),
          (refusal) => settle({ problem: refusal.message }),
        ),
      state.to ? SETTLE_MS : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [asked]);
  return { ...state, fresh: state.to === asked };
}

/** As a bare number. @param {number} length_in @param {string} units */
export const bare = (length_in, units) => String(Number((length_in / INCHES[units]).toFixed(units === "m" ? 4 : 2)));
