// Says aloud what has been announced to everybody, and never anything else.

import { say } from "../../lib/speech.js";
import { useEffect, useRef } from "../../lib/ui.js";
import { saidTo } from "./Results.js";

/** @param {api.LogLine[] | undefined} lines The end of the log, newest first. @param {boolean} wanted */
export function useSpeech(lines, wanted) {
  const heard = useRef(/** @type {number | undefined} */ (undefined));
  useEffect(() => {
    if (!lines) return;
    const fresh = lines
      .filter((line) => line.entry > (heard.current ?? Infinity) && line.standing === "stands")
      .reverse();
    heard.current = Math.max(heard.current ?? 0, lines[0]?.entry ?? 0);
    const words = saidTo(fresh.flatMap((line) => line.results)).join(" ");
    if (wanted && words) say(words);
  }, [lines]);
}
