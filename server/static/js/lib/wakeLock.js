// Keeps the screen on, which browsers may allow only after a tap.

import { useEffect, useState } from "./ui.js";

/** @type {HTMLVideoElement | undefined} */
let video;
/** @type {WakeLockSentinel | undefined} */
let lock;

/** Plain HTTP has no Wake Lock, but no phone sleeps during a film. */
function film() {
  const element = Object.assign(document.createElement("video"), { playsInline: true, ariaHidden: "true" });
  for (const kind of ["webm", "mp4"]) {
    const source = { src: `/static/vendor/nosleep.${kind}`, type: `video/${kind}` };
    element.append(Object.assign(document.createElement("source"), source));
  }
  // Its sound track is silence. Phones do sleep through a muted film, and Safari through a looping one.
  element.addEventListener("loadedmetadata", () => (element.loop = element.duration <= 1));
  element.addEventListener("timeupdate", () => {
    if (!element.loop && element.currentTime > 0.5) element.currentTime = 0;
  });
  return element;
}

async function stayAwake() {
  if (!navigator.wakeLock) {
    video ??= film();
    await video.play();
  } else if (!lock || lock.released) lock = await navigator.wakeLock.request("screen");
}

/** Returns whether the browser is keeping the screen on. @param {boolean} wanted */
export function useWakeLock(wanted) {
  const [awake, setAwake] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    const keep = () =>
      document.hidden ||
      stayAwake().then(
        () => setAwake(true),
        () => setAwake(false),
      );
    const listeners = new AbortController();
    const options = { signal: listeners.signal, capture: true };
    for (const name of ["pointerup", "click", "keydown", "visibilitychange"])
      document.addEventListener(name, keep, options);
    keep();
    return () => {
      listeners.abort();
      lock?.release();
      video?.pause();
      setAwake(false);
    };
  }, [wanted]);
  return awake;
}
