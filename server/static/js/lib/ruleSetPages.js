// Loads the controls that a rule set brings in its own folder.

import { useEffect, useState } from "./ui.js";

const RETRY_MS = 1500;

/**
 * Returns the usual controls with the rule set's own laid over them, or undefined while those are on their way.
 * @template T
 * @param {string | undefined} rules Its name, if it has pages.
 * @param {"referee" | "player" | "scenario"} role
 * @param {T} usual For a rule set that has none.
 * @returns {T | undefined}
 */
export function useRuleSetPages(rules, role, usual) {
  const [loaded, setLoaded] = useState(/** @type {{rules: string, module: Partial<T>} | undefined} */ (undefined));
  useEffect(() => {
    if (!rules) return;
    let wanted = true;
    // A browser remembers a failed import, so each further try has an address of its own.
    const load = (/** @type {number} */ tries) =>
      import(`/static/rules/${encodeURIComponent(rules)}/${role}.js${tries ? `?${tries}` : ""}`).then(
        (module) => wanted && setLoaded({ rules, module }),
        () => setTimeout(() => wanted && load(tries + 1), RETRY_MS),
      );
    load(0);
    return () => (wanted = false);
  }, [rules, role]);
  if (!rules) return usual;
  return loaded?.rules === rules ? { ...usual, ...loaded.module } : undefined;
}
