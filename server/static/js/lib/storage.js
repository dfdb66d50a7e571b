// Keeps values in the browser's storage, which private browsing may refuse.

import { useEffect, useState } from "./ui.js";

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
 * Holds a value on this device, such as what has been typed at a set-up step and not yet used.
 * It outlasts the tab, and other tabs share it. Undefined discards it.
 * @template T
 * @param {string} name
 * @returns {[T | undefined, (value: T | undefined) => void]}
 */
export function useDraft(name) {
  const key = `foretop.draft.1.${name}`;
  const [value, setValue] = useState(() => readStored("localStorage", key));
  useEffect(() => {
    const follow = (/** @type {StorageEvent} */ event) =>
      event.key === key && setValue(readStored("localStorage", key));
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [key]);
  function keep(/** @type {T | undefined} */ next) {
    setValue(next);
    writeStored("localStorage", key, next);
  }
  return [value, keep];
}
