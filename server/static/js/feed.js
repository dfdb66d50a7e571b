// The live state of the floor: streamed when the server has a stream to spare, and polled otherwise.

import { address, get } from "./api.js";
import { useEffect, useRef, useState } from "./ui.js";

/** @import {Call, Chart, Log, Range, State} from "./types.js" */

const FLOOR = { events: "/events", name: "state", poll: "/state" };
const POLL_MS = 500;
const STREAM_DEAD_MS = 2500;
const STREAM_RETRY_MS = 15000;
const CONTACT_LOST_MS = 4000;

/**
 * @param {(state: any) => void} hear
 * @param {{events: string, name: string, poll: string}} source A stream, its event, and where to ask for the same.
 * @returns {() => void} Stops listening.
 */
export function listen(hear, { events, name, poll }) {
  /** @type {EventSource | undefined} */
  let stream;
  let openedAt = 0;
  let streamedAt = 0;
  let polling = false;

  function reconnect() {
    stream?.close();
    // A browser allows six connections to one server, so a tab in the background gives up its stream.
    if (document.hidden) return;
    openedAt = streamedAt = Date.now();
    stream = new EventSource(address(events));
    stream.addEventListener("beat", () => (streamedAt = Date.now()));
    stream.addEventListener(name, (event) => {
      streamedAt = Date.now();
      hear(JSON.parse(event.data));
    });
  }

  function check() {
    const working = stream?.readyState !== EventSource.CLOSED && Date.now() - streamedAt < STREAM_DEAD_MS;
    if (document.hidden || working || polling) return;
    if (Date.now() - openedAt > STREAM_RETRY_MS) reconnect();
    polling = true;
    get(poll)
      .then(hear, () => {})
      .finally(() => (polling = false));
  }

  reconnect();
  const timer = setInterval(check, POLL_MS);
  const listeners = new AbortController();
  document.addEventListener("visibilitychange", reconnect, { signal: listeners.signal });
  window.addEventListener("online", reconnect, { signal: listeners.signal });
  return () => {
    listeners.abort();
    clearInterval(timer);
    stream?.close();
  };
}

/**
 * Fetches again whenever `trigger` changes, one request at a time, and never returns another path's answer.
 * @param {string | undefined} path
 * @param {unknown} trigger
 * @returns {{value: any, askedAt: number} | undefined}
 */
function useLatest(path, trigger) {
  const [answer, setAnswer] = useState(undefined);
  const asking = useRef({ path, busy: false });
  useEffect(() => {
    if (asking.current.path !== path) {
      asking.current = { path, busy: false };
      setAnswer(undefined);
    }
    const mine = asking.current;
    if (!path || mine.busy) return;
    mine.busy = true;
    const askedAt = Date.now();
    get(path)
      .then((value) => asking.current === mine && setAnswer({ path, value, askedAt }))
      .catch(() => {})
      .finally(() => (mine.busy = false));
  }, [path, trigger]);
  return answer?.path === path ? answer : undefined;
}

/**
 * @returns {{chart?: Chart, state?: State, heardAt?: number, lostS: number}} `lostS` is 0 while the server is
 *   being heard, and then the seconds since it last was. The rest are all given, or none.
 */
export function useFloor() {
  const [heard, setHeard] = useState({ state: undefined, at: Date.now() });
  const [, tick] = useState(0);
  useEffect(() => {
    const stop = listen((state) => setHeard({ state, at: Date.now() }), FLOOR);
    const age = () => tick(Date.now());
    const timer = setInterval(age, 1000);
    document.addEventListener("visibilitychange", age);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", age);
      clearInterval(timer);
    };
  }, []);

  const floor = useRef(/** @type {{chart?: Chart, state?: State, heardAt?: number}} */ ({}));
  const { state } = heard;
  const outdated = state && floor.current.chart?.edition !== state.edition;
  const chart = useLatest(outdated ? "/chart" : undefined, state)?.value ?? floor.current.chart;
  if (state && chart?.edition === state.edition) floor.current = { chart, state, heardAt: heard.at };

  // The wall clock, because the other one stops while a phone sleeps.
  const silentMs = Date.now() - (floor.current.heardAt ?? heard.at);
  return { ...floor.current, lostS: silentMs > CONTACT_LOST_MS ? silentMs / 1000 : 0 };
}

/**
 * The calls and wakes, fetched whenever the state says that they have changed.
 * @param {State} state
 * @returns {{log?: Log, ageOf: (call: Call) => number}}
 */
export function useLog(state) {
  const wanted = useRef(state);
  const held = useRef(undefined);
  if (held.current !== state.log_edition) wanted.current = state;
  const answer = useLatest(`/log?${state.edition}`, wanted.current);
  held.current = answer?.value.edition;
  // A Pi's clock may be years out, so only its differences are used.
  const ageOf = (/** @type {Call} */ call) =>
    answer.value.now - call.made_at + (Date.now() - answer.askedAt) / 1000;
  return { log: answer?.value, ageOf };
}

/**
 * Ranges from one piece, by the other piece's tag, kept up with the floor.
 * @param {number | undefined} from
 * @param {State} state
 * @param {number} heardAt
 * @returns {Map<number, Range>}
 */
export function useRanges(from, state, heardAt) {
  const answer = useLatest(from === undefined ? undefined : `/ranges/${from}?${state.edition}`, state);
  // An old range must never stand beside fresh positions.
  const usable = answer && heardAt - answer.askedAt < CONTACT_LOST_MS;
  return new Map(usable ? answer.value.ranges.map((/** @type {Range} */ range) => [range.to, range]) : []);
}
