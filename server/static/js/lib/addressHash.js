// Follows the part of the address after the #, so that the browser's Back works within a page.

import { useEffect, useState } from "./ui.js";

/** Returns it with its #, and scrolls to the top when it changes. */
export function useHash() {
  const [hash, setHash] = useState(location.hash);
  useEffect(
    () =>
      addEventListener("hashchange", () => {
        setHash(location.hash);
        scrollTo(0, 0);
      }),
    [],
  );
  return hash;
}
