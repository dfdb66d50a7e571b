// A rule set may bring controls of its own, which are fetched from its folder.

import { useEffect, useState } from "./ui.js";

const RETRY_MS = 1500;

/**
 * Undefined while they are on their way.
 * @template T
 * @param {string | undefined} rules Its name, if it has pages.
 * @param {"referee" | "player" | "scenario"} role
 * @param {T} usual For a rule set that has none.
 * @returns {T | undefined}
 */
export function useRuleSetPages(rules, role, usual) {
  const [loaded, setLoaded] = useState(undefined);
  useEffect(() => {
    let wanted = true;
    // A browser remembers a failed import, so each further try has an address of its own.
    const load = (/** @type {number} */ tries) =>
      import(`/static/rules/${encodeURIComponent(rules)}/${role}.js${tries ? `?${tries}` : ""}`).then(
        (module) => wanted && setLoaded({ rules, module }),
        () => setTimeout(() => wanted && load(tries + 1), RETRY_MS),
      );
    if (rules) load(0);
    return () => (wanted = false);
  }, [rules, role]);
  if (!rules) return usual;
  return loaded?.rules === rules ? { ...usual, ...loaded.module } : undefined;
}
