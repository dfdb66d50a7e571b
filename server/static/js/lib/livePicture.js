// The camera's picture, fetched only while somebody is looking at it.

import { send } from "./api.js";
import { useEffect, useState } from "./ui.js";

const REFRESH_MS = 1200;

/**
 * @param {string} path Under /api.
 * @param {() => void} [onFailure] Called whenever a picture does not come.
 * @returns {string | undefined} The address of the latest picture, already decoded so that it never flickers.
 */
export function usePicture(path, onFailure) {
  const [address, setAddress] = useState(undefined);
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
  useEffect(() => {
    let wanted = true;

    async function fetchOne() {
      const image = new Image();
      image.src = URL.createObjectURL(await (await send("GET", path)).blob());
      await image.decode().catch(() => {});
      if (wanted) setAddress(image.src);
      else URL.revokeObjectURL(image.src);
    }

    function fail() {
      setAddress(undefined);
      onFailure?.();
    }

    (async () => {
      while (wanted) {
        if (!document.hidden) await fetchOne().catch(fail);
        await new Promise((resume) => setTimeout(resume, REFRESH_MS));
      }
    })();
    return () => (wanted = false);
  }, [path]);
  return address;
}
