// Keeps a choice among things that come and go as the game moves on.

import { useLayoutEffect, useState } from "./ui.js";

/**
 * Returns what `find` makes of the choice, and a way to choose. Once it finds nothing the choice is forgotten, or a sheet
 * would open by itself when the same thing was next on offer.
 * @template Choice, Found
 * @param {(choice: Choice) => Found | undefined} find
 * @returns {[Found | undefined, (choice?: Choice) => void]}
 */
export function useChoice(find) {
  const [choice, choose] = useState(/** @type {Choice | undefined} */ (undefined));
  const found = choice === undefined ? undefined : find(choice);
  useLayoutEffect(() => {
    if (choice !== undefined && found === undefined) choose(undefined);
  });
  return [found, choose];
}
