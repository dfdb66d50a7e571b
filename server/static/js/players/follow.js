// A side's view or the board's, kept up to date: streamed if the server has a stream to spare, or else polled.

import { address, get } from "../api.js";
import { useEffect, useState } from "../ui.js";

const CHECK_MS = 1000;
const STREAM_DEAD_MS = 3000;
const STREAM_RETRY_MS = 10000;
const CONTACT_LOST_MS = 5000;

/**
 * @param {"side" | "board"} name
 * @returns {{value?: any, refused: boolean, lost: boolean}} `refused` while the server does not know this phone,
 *   and `lost` while it cannot be heard. Both mend by themselves.
 */
export function useFollowing(name) {
  const [heard, setHeard] = useState({ value: undefined, refused: false });
  const [lost, setLost] = useState(false);

  useEffect(() => {
    /** @type {EventSource | undefined} */
    let stream;
    // The wall clock, because the other one stops while a phone sleeps.
    let [openedAt, streamedAt, heardAt] = [0, 0, Date.now()];
    let [views, polling] = [0, false];

    /** @param {typeof heard} [news] */
    function hear(news) {
      heardAt = Date.now();
      setLost(false);
      if (!news) return;
      views += 1;
      setHeard(news);
    }

    function reconnect() {
      stream?.close();
      if (document.hidden) return;
      openedAt = streamedAt = Date.now();
      stream = new EventSource(address(`/${name}/events`));
      stream.addEventListener(name, (event) => hear({ value: JSON.parse(event.data), refused: false }));
      stream.addEventListener("beat", () => {
        streamedAt = Date.now();
        hear();
      });
      stream.addEventListener("error", () => stream.readyState === EventSource.CLOSED && check());
    }

    function check() {
      if (document.hidden) return;
      setLost(Date.now() - heardAt > CONTACT_LOST_MS);
      const streaming = stream?.readyState !== EventSource.CLOSED && Date.now() - streamedAt < STREAM_DEAD_MS;
      if (streaming || polling) return;
      polling = true;
      // A slow answer must not replace what the stream has said since.
      const before = views;
      get(`/${name}`)
        .then(
          (value) => {
            if (views === before) hear({ value, refused: false });
            if (Date.now() - openedAt > STREAM_RETRY_MS) reconnect();
          },
          (refusal) => refusal.status === 401 && views === before && hear({ value: undefined, refused: true }),
        )
        .finally(() => (polling = false));
    }

    reconnect();
    const timer = setInterval(check, CHECK_MS);
    const listeners = new AbortController();
    document.addEventListener("visibilitychange", reconnect, { signal: listeners.signal });
    window.addEventListener("online", reconnect, { signal: listeners.signal });
    return () => {
      listeners.abort();
      clearInterval(timer);
      stream?.close();
    };
  }, [name]);

  return { ...heard, lost };
}
