// Fetches the camera's picture again and again, while somebody is looking at it.

import { repeat } from "./fetching.js";
import { send } from "./api.js";
import { useEffect, useState } from "./ui.js";

const REFRESH_MS = 1200;

/**
 * @param {string | undefined} path Under /api. With none, nothing is fetched.
 * @param {() => void} [onFailure] Called whenever a picture does not come.
 * @returns {string | undefined} The address of the latest picture, already decoded so that it never flickers.
 */
export function usePicture(path, onFailure) {
  const [address, setAddress] = useState(/** @type {string | undefined} */ (undefined));
  useEffect(() => () => URL.revokeObjectURL(address ?? ""), [address]);
  async function fetchOne(/** @type {AbortSignal} */ unwanted) {
    if (!path) return;
    const image = new Image();
    image.src = URL.createObjectURL(await (await send("GET", path)).blob());
    await image.decode().catch(() => {});
    if (unwanted.aborted) URL.revokeObjectURL(image.src);
    else setAddress(image.src);
  }

  function fail() {
    setAddress(undefined);
    onFailure?.();
  }

  useEffect(() => repeat((unwanted) => fetchOne(unwanted).catch(fail), REFRESH_MS), [path]);
  return address;
}
