// Getting the referee's attention: a screen that stays on, and a bell. Browsers allow both only after a tap.

import { useEffect, useState } from "../lib/ui.js";

/** Strokes of the bell, as a pitch in hertz and a delay in seconds. */
const PEALS = {
  hit: [
    [880, 0],
    [880, 0.18],
    [880, 0.6],
    [880, 0.78],
  ],
  too_close: [
    [587, 0],
    [784, 0.25],
  ],
};
/** A bell's overtones are not harmonics. Each is a multiple of the pitch, and a loudness. */
const PARTIALS = [
  [1, 0.35],
  [2.02, 0.16],
  [2.76, 0.1],
];

/** @type {AudioContext | undefined} */
let audio;
/** @type {HTMLVideoElement | undefined} */
let video;
/** @type {WakeLockSentinel | undefined} */
let lock;

/** @param {keyof typeof PEALS} verdict */
export function ring(verdict) {
  if (!audio) return;
  navigator.vibrate?.(verdict === "hit" ? [200, 80, 200] : 200);
  if (audio.state !== "running") audio.resume().catch(() => {});
  for (const [pitch, delay] of PEALS[verdict]) {
    for (const [multiple, loudness] of PARTIALS) {
      const start = audio.currentTime + delay;
      const tone = new OscillatorNode(audio, { frequency: pitch * multiple });
      const fade = new GainNode(audio);
      fade.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, start + 1.1);
      tone.connect(fade).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 1.1);
    }
  }
}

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

/**
 * @param {boolean} awake Whether to keep the screen on.
 * @returns {{audible: boolean, wakeful: boolean}} What the browser has allowed so far.
 */
export function useAttention(awake) {
  const [audible, setAudible] = useState(audio?.state === "running");
  const [wakeful, setWakeful] = useState(false);
  useEffect(() => {
    function keep() {
      if (awake && !document.hidden)
        stayAwake().then(
          () => setWakeful(true),
          () => setWakeful(false),
        );
    }
    function unlock() {
      // Otherwise an iPhone's silent switch would mute the bell.
      if ("audioSession" in navigator) Object.assign(navigator.audioSession, { type: "playback" });
      audio ??= new AudioContext();
      const notice = () => setAudible(audio.state === "running");
      audio.onstatechange = notice;
      audio.resume().then(notice, () => {});
      keep();
    }
    const listeners = new AbortController();
    const options = { signal: listeners.signal, capture: true };
    for (const gesture of ["pointerup", "click", "keydown"]) document.addEventListener(gesture, unlock, options);
    document.addEventListener("visibilitychange", keep, options);
    keep();
    return () => {
      listeners.abort();
      lock?.release();
      video?.pause();
      setWakeful(false);
    };
  }, [awake]);
  return { audible, wakeful };
}
