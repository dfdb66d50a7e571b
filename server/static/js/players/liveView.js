// Follows a side's view or the board's, by a stream if the server has one to spare, or else by polling.

import { follow } from "../lib/eventStream.js";
import { useEffect, useState } from "../lib/ui.js";

const CHECK_MS = 1000;
const CONTACT_LOST_MS = 5000;

/**
 * It is `refused` while the server does not know this phone, and `lost` while it cannot be heard. Both mend by themselves.
 * @template {"side" | "board"} Name
 * @param {Name} name
 */
export function useLiveView(name) {
  const [heard, setHeard] = useState(
    /** @type {{value?: api.Reply<`GET /${Name}`>, refused: boolean}} */ ({ refused: false }),
  );
  const [lost, setLost] = useState(false);

  useEffect(() => {
    // The wall clock, because the other one stops while a phone sleeps.
    let heardAt = Date.now();
    /** @param {typeof heard} [news] */
    function hear(news) {
      heardAt = Date.now();
      setLost(false);
      if (news) setHeard(news);
    }
    const stop = follow(
      { events: `/${name}/events`, name, poll: /** @type {const} */ (`/${name}`), pollMs: CHECK_MS },
      (value) => hear({ value, refused: false }),
      { onBeat: hear, onRefusal: (status) => status === 401 && hear({ refused: true }) },
    );
    const timer = setInterval(() => document.hidden || setLost(Date.now() - heardAt > CONTACT_LOST_MS), CHECK_MS);
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [name]);

  return { ...heard, lost };
}
