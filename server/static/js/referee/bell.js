// Rings a bell for a torpedo alert, which browsers allow only after a tap.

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

/** Readies the bell at the first tap, and returns whether it can be heard. */
export function useBell() {
  const [audible, setAudible] = useState(audio?.state === "running");
  useEffect(() => {
    function unlock() {
      // Otherwise an iPhone's silent switch would mute the bell.
      if ("audioSession" in navigator) Object.assign(navigator.audioSession ?? {}, { type: "playback" });
      audio ??= new AudioContext();
      const notice = () => setAudible(audio?.state === "running");
      audio.onstatechange = notice;
      audio.resume().then(notice, () => {});
    }
    const listeners = new AbortController();
    const options = { signal: listeners.signal, capture: true };
    for (const gesture of ["pointerup", "click", "keydown"]) document.addEventListener(gesture, unlock, options);
    return () => listeners.abort();
  }, []);
  return audible;
}
