// Follows a side's view or the board's, by a stream if the server has one to spare, or else by polling.

import { get } from "../lib/api.js";
import { EventStream } from "../lib/eventStream.js";
import { useEffect, useState } from "../lib/ui.js";

const CHECK_MS = 1000;
const STREAM_DEAD_MS = 3000;
const STREAM_RETRY_MS = 10000;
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
    let [views, polling] = [0, false];

    /** @param {typeof heard} [news] */
    function hear(news) {
      heardAt = Date.now();
      setLost(false);
      if (!news) return;
      views += 1;
      setHeard(news);
    }

    const stream = new EventStream(`/${name}/events`, {
      [name]: (event) => hear({ value: JSON.parse(event.data), refused: false }),
      beat() {
        stream.markAlive();
        hear();
      },
      error: () => stream.closed && check(),
    });

    function check() {
      if (document.hidden) return;
      setLost(Date.now() - heardAt > CONTACT_LOST_MS);
      if (stream.isAlive(STREAM_DEAD_MS) || polling) return;
      polling = true;
      // A slow answer must not replace what the stream has said since.
      const before = views;
      get(`/${name}`)
        .then(
          (value) => {
            if (views === before) hear({ value, refused: false });
            stream.reopenIfOlder(STREAM_RETRY_MS);
          },
          (refusal) => refusal.status === 401 && views === before && hear({ value: undefined, refused: true }),
        )
        .finally(() => (polling = false));
    }

    const timer = setInterval(check, CHECK_MS);
    return () => {
      clearInterval(timer);
      stream.close();
    };
  }, [name]);

  return { ...heard, lost };
}
