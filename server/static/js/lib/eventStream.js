// Follows one of the server's views by its event stream, and polls while the server has no stream to spare.

import { address, get } from "./api.js";

const STREAM_DEAD_MS = 2500;
const STREAM_RETRY_MS = 10000;

/**
 * Listens until the function that it returns is called. The stream is opened afresh when a phone wakes.
 * @template {string} P
 * @param {{events: string, name: string, poll: P, pollMs: number}} source A stream, its event, and where to poll.
 * @param {(value: api.Reply<`GET ${P}`>) => void} onValue
 * @param {{onBeat?: () => void, onRefusal?: (status: number) => void}} [others]
 */
export function follow({ events, name, poll, pollMs }, onValue, { onBeat, onRefusal } = {}) {
  /** @type {EventSource | undefined} */
  let stream;
  // These are by the wall clock, because the other one stops while a phone sleeps.
  let [openedAt, aliveAt] = [0, 0];
  let [streamed, polling] = [0, false];
  const stop = new AbortController();
  const isClosed = () => stream?.readyState === EventSource.CLOSED;

  function open() {
    stream?.close();
    // A browser allows six connections to one server, so a tab in the background gives up its stream.
    if (document.hidden || stop.signal.aborted) return;
    openedAt = aliveAt = Date.now();
    stream = new EventSource(address(events));
    stream.addEventListener("error", () => isClosed() && check());
    stream.addEventListener("beat", () => {
      aliveAt = Date.now();
      onBeat?.();
    });
    stream.addEventListener(name, (event) => {
      aliveAt = Date.now();
      streamed += 1;
      onValue(JSON.parse(event.data));
    });
  }

  function check() {
    if (document.hidden || polling || (!isClosed() && Date.now() - aliveAt < STREAM_DEAD_MS)) return;
    polling = true;
    // A slow answer must not replace what the stream has said since.
    const before = streamed;
    get(poll)
      .then(
        (value) => {
          if (streamed === before) onValue(value);
          if (Date.now() - openedAt > STREAM_RETRY_MS) open();
        },
        (refusal) => streamed === before && onRefusal?.(refusal.status),
      )
      .finally(() => (polling = false));
  }

  document.addEventListener("visibilitychange", open, { signal: stop.signal });
  window.addEventListener("online", open, { signal: stop.signal });
  open();
  const timer = setInterval(check, pollMs);
  return () => {
    clearInterval(timer);
    stop.abort();
    stream?.close();
  };
}
