// Keeps values in the browser's storage, which private browsing may refuse.

import { useState } from "./ui.js";

/** @param {"localStorage" | "sessionStorage"} storage @param {string} key */
export function readStored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {"localStorage" | "sessionStorage"} storage @param {string} key @param {unknown} value */
export function writeStored(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value ?? null));
  } catch {
    // The page's own state holds the value until it is reloaded.
  }
}

/**
 * Holds a set-up step's state, so that it outlasts another step or a reload. Undefined brings back the usual value.
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {[T, (value: T | undefined) => void]}
 */
export function useSessionState(name, usual) {
  const key = `foretop.setup.1.${name}`;
  const [value, setValue] = useState(() => readStored("sessionStorage", key));
  function keep(/** @type {T | undefined} */ next) {
    setValue(next);
    writeStored("sessionStorage", key, next);
  }
  return [value ?? usual, keep];
}
