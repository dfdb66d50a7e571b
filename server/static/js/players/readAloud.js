// Reads new announcements aloud.

import { canSpeak, say } from "../lib/speech.js";
import { useEffect, useRef, useState } from "../lib/ui.js";

/** More than this at once is a backlog from a sleep, and nobody wants it recited. */
const MOST_LINES = 8;

/** An iPhone speaks only once it has spoken during a tap. The tap that joins a side will do. */
const firstTap = new Promise((resolve) => {
  function unlock() {
    say("");
    // Drawing the page again in the middle of the tap would undo a choice that the tap was making.
    setTimeout(resolve);
  }
  document.addEventListener("click", unlock, { capture: true, once: true });
});

/** Goes by wording, since a correction renumbers all that follows it. @param {api.News[]} before @param {api.News[]} now */
function fresh(before, now) {
  const known = before.map(({ turn, text }) => `${turn} ${text}`);
  return now.filter(({ turn, text }) => {
    const index = known.indexOf(`${turn} ${text}`);
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
}

/**
 * Speaks each new public announcement. A side's secrets make no sound at all, since the enemy is in earshot.
 * @param {api.News[] | undefined} news
 * @param {boolean} wanted
 * @returns {"missing" | "locked" | "ready"} Browsers keep speech locked until a tap.
 */
export function useVoice(news, wanted) {
  const [unlocked, setUnlocked] = useState(false);
  useEffect(() => void firstTap.then(() => setUnlocked(true)), []);

  const told = useRef(/** @type {api.News[] | undefined} */ (undefined));
  useEffect(() => {
    const open = news?.filter((line) => !line.secret);
    const lines = open && told.current ? fresh(told.current, open) : [];
    told.current = open;
    if (wanted && lines.length <= MOST_LINES) for (const line of lines) say(line.text);
  }, [news]);
  useEffect(() => {
    if (canSpeak && !wanted) speechSynthesis.cancel();
  }, [wanted]);

  return canSpeak ? (unlocked ? "ready" : "locked") : "missing";
}
