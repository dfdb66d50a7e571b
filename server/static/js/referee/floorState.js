// Follows the live state of the floor, by a stream when the server has one to spare, and by polling otherwise.

import { follow } from "../lib/eventStream.js";
import { get } from "../lib/api.js";
import { useEffect, useRef, useState } from "../lib/ui.js";

export const POLL_MS = 500;
const CONTACT_LOST_MS = 4000;
const YEAR_S = 365 * 86400;

/**
 * Fetches again whenever `trigger` changes, one request at a time, and never returns another path's answer.
 * @template {string} P
 * @param {P | undefined} path
 * @param {unknown} trigger
 */
function useLatest(path, trigger) {
  const [answer, setAnswer] = useState(
    /** @type {{path: P, value: api.Reply<`GET ${P}`>, askedAt: number} | undefined} */ (undefined),
  );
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
 * @returns {{chart?: api.Chart, state?: api.FloorState, heardAt?: number, lostS: number}} `lostS` is 0 while the server is
 *   being heard, and then the seconds since it last was. The rest are all given, or none.
 */
export function useFloor() {
  const [heard, setHeard] = useState(/** @type {{state?: api.FloorState, at: number}} */ ({ at: Date.now() }));
  const [, tick] = useState(0);
  useEffect(() => {
    const hear = (/** @type {api.FloorState} */ state) => setHeard({ state, at: Date.now() });
    const stop = follow({ events: "/events", name: "state", poll: "/state", pollMs: POLL_MS }, hear);
    const age = () => tick(Date.now());
    const timer = setInterval(age, 1000);
    document.addEventListener("visibilitychange", age);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", age);
      clearInterval(timer);
    };
  }, []);

  const floor = useRef(/** @type {{chart?: api.Chart, state?: api.FloorState, heardAt?: number}} */ ({}));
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
 * @param {api.FloorState} state
 * @returns {{log?: api.Log, ageOf: (call: api.Call) => number | null}}
 */
export function useLog(state) {
  const wanted = useRef(state);
  const held = useRef(/** @type {string | undefined} */ (undefined));
  if (held.current !== state.log_edition) wanted.current = state;
  const answer = useLatest(`/log?${state.edition}`, wanted.current);
  held.current = answer?.value.edition;
  // A Pi's clock may be years out, so only its differences are used.
  function ageOf(/** @type {api.Call} */ call) {
    const age_s = answer ? answer.value.now - call.made_at + (Date.now() - answer.askedAt) / 1000 : 0;
    // The server has restarted since the call, with another idea of the date.
    return age_s < -60 || age_s > YEAR_S ? null : age_s;
  }
  return { log: answer?.value, ageOf };
}

/**
 * Ranges from one piece, by the other piece's tag, kept up with the floor.
 * @param {number | undefined} from
 * @param {api.FloorState} state
 * @param {number} heardAt
 * @returns {Map<number, api.Range>}
 */
export function useRanges(from, state, heardAt) {
  const answer = useLatest(from === undefined ? undefined : `/ranges/${from}?${state.edition}`, state);
  // An old range must never stand beside fresh positions.
  const usable = answer && heardAt - answer.askedAt < CONTACT_LOST_MS;
  return new Map(usable ? answer.value.ranges.map((range) => [range.to, range]) : []);
}
