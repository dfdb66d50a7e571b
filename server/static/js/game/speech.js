// Says aloud what has been announced to everybody, and never anything else.

import { useEffect, useRef } from "../ui.js";
import { saidTo } from "./Account.js";

export const canSpeak = "speechSynthesis" in window;

/** @param {string} text */
export function say(text) {
  if (canSpeak && text) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en-GB" }));
}

/** @param {any[] | undefined} lines The end of the log, newest first. @param {boolean} wanted */
export function useSpeech(lines, wanted) {
  const heard = useRef(undefined);
  useEffect(() => {
    if (!lines) return;
    const fresh = lines.filter((line) => line.entry > heard.current && line.standing === "stands").reverse();
    heard.current = Math.max(heard.current ?? 0, lines[0]?.entry ?? 0);
    if (wanted) say(saidTo(fresh.flatMap((line) => line.results)).join(" "));
  }, [lines]);
}
