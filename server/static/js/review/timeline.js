// Indexes a review by time. At time 3 the fourth beat has just ended, and at 3.5 the fifth is half done.

import { between, boxAround, boxAt, cornersOf, distance, line } from "../lib/geometry.js";
import { liveryOf } from "../lib/pieces.js";

/** @typedef {{beat: number, state: api.ShipState, pose?: number[]}} Moment A pose is x, y and heading. */
/** @typedef {api.TrackLeg & {beat: number, known_to: string[], d: string}} Leg `d` is its SVG path. */
/** @typedef {api.ReviewedShip & {livery: number, full: number, moments: Moment[], legs: Leg[]}} Ship */
/** @typedef {api.TorpedoRun & {to_in: api.Point, beat: number, turn: number}} Run */
/** @typedef {{ship: Ship, pose: number[], state: api.ShipState, lost?: boolean, wake?: {way: string, d: string}}} ShownShip */
/** @typedef {ReturnType<typeof timelineOf>} Timeline */
/** @typedef {ReturnType<typeof sceneAt>} Scene */

/** How far through a beat its shells land, and its damage shows. */
export const LANDING = 0.6;

/**
 * Returns the last of some things, in order of beat, that had happened by one.
 * @template {{beat: number}} T
 * @param {T[]} things
 * @param {number} beat
 */
function latest(things, beat) {
  let [low, high] = [0, things.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (things[middle].beat <= beat) low = middle + 1;
    else high = middle;
  }
  return things[low - 1];
}

/** @param {api.Review} review */
export function timelineOf(review) {
  /** @type {Map<number, Ship>} */
  const ships = new Map(
    review.ships.map((ship) => [
      ship.tag,
      { ...ship, livery: liveryOf(review.sides, ship.side), full: 0, moments: [], legs: [] },
    ]),
  );
  const runs = /** @type {Map<string, Run[]>} */ (new Map());
  const turnStarts = /** @type {number[]} */ ([]);
  review.beats.forEach(({ legs, changes, facts, turn }, beat) => {
    if (turn !== review.beats[beat - 1]?.turn) turnStarts.push(beat);
    for (const tag of new Set([...legs, ...changes].map((each) => each.ship))) {
      const ship = ships.get(tag);
      const own = legs.filter((leg) => leg.ship === tag);
      const before = ship?.moments.at(-1);
      const state = changes.filter((change) => change.ship === tag).at(-1) ?? before?.state;
      if (!ship || !state) continue;
      ship.moments.push({ beat, state, pose: own.at(-1)?.points.at(-1) ?? before?.pose });
      for (const leg of own) ship.legs.push({ ...leg, beat, known_to: state.known_to, d: line(leg.points) });
    }
    for (const run of facts.filter((fact) => fact.fact === "torpedo_run")) {
      const key = `${run.firer} ${run.torpedo}`;
      if (run.to_in) runs.set(key, [...(runs.get(key) ?? []), { ...run, to_in: run.to_in, beat, turn }]);
    }
  });
  for (const ship of ships.values()) ship.full = Math.max(0, ...ship.moments.map(({ state }) => state.strength ?? 0));
  const evidence = new Map(review.evidence.map((each) => [each.entry, each]));
  const ways = ["seen", "inferred", "submerged"].filter((way) =>
    [...ships.values()].some(({ legs }) => legs.some((leg) => leg.way === way)),
  );
  const last = review.beats.length - 1;
  return {
    beats: review.beats,
    last,
    ships,
    runs: [...runs.values()],
    turnStarts,
    evidence,
    ways: ways.length > 1 || ways[0] !== "seen" ? ways : [],
  };
}

/**
 * Returns a box round the ships that are still fighting, which closes in smoothly as the turn goes on.
 * @param {Timeline} timeline
 * @param {number} time
 */
export function actionAt({ ships, turnStarts, last }, time) {
  const around = (/** @type {number} */ beat) => {
    const afloat = [...ships.values()].flatMap((ship) => {
      const now = latest(ship.moments, beat);
      const reach = ship.outline_in[0][1] * 4;
      return now?.pose && now.state.status === "afloat" ? [boxAt(now.pose, reach, reach)] : [];
    });
    return afloat.length > 1 ? [boxAround(afloat.flatMap(cornersOf))] : [];
  };
  const marks = [0, ...turnStarts, last, last];
  const next = marks.findIndex((beat, index) => index > 0 && (beat > time || index === marks.length - 2));
  // Each box holds the turn to come as well, so that nothing sails out of the picture.
  const [from, to] = [next - 1, next].map((index) => {
    const boxes = [index, index + 1, Math.max(index - 1, 0)].flatMap((each) => around(marks[each]));
    return boxes.length > 0 && boxAround(boxes.flatMap(cornersOf));
  });
  const share = (time - marks[next - 1]) / (marks[next] - marks[next - 1] || 1);
  return from && to ? from.map((edge, index) => edge + (to[index] - edge) * share) : undefined;
}

/**
 * Returns the points of a leg as far as a share of the way, the last being where the ship then is.
 * @param {number[][]} points
 * @param {number} share
 */
function partOf(points, share) {
  const at = (points.length - 1) * share;
  const [from, to] = [points[Math.floor(at)], points[Math.ceil(at)]];
  const turn = ((to[2] - from[2] + 540) % 360) - 180;
  return [...points.slice(0, Math.floor(at) + 1), [...between(from, to, at % 1), from[2] + turn * (at % 1)]];
}

/**
 * Returns the tracks up to a beat, as one path for each ship and way, with where each turn ended.
 * @param {Timeline} timeline
 * @param {number} beat
 * @param {string} [side]
 */
export function tracksAt({ ships }, beat, side) {
  return [...ships.values()].map((ship) => {
    const legs = ship.legs.filter(
      (leg) => leg.beat <= beat && leg.way !== "placed" && (!side || leg.known_to.includes(side)),
    );
    const ways = /** @type {Record<string, string>} */ ({});
    for (const { way, d } of legs) ways[way] = (ways[way] ?? "") + d;
    const ticks = [...new Map(legs.map((leg) => [leg.turn, leg.points[leg.points.length - 1]])).values()];
    return { ship, ways, ticks: ticks.map((point) => `${line([point])}h.001`).join("") };
  });
}

/**
 * @param {Ship} ship
 * @param {number} beat
 * @param {number} share
 * @param {string} [side]
 * @returns {ShownShip | undefined}
 */
function shipAt(ship, beat, share, side) {
  const now = latest(ship.moments, share >= LANDING ? beat : beat - 1);
  if (!now?.pose || now.state.status === "waiting") return undefined;
  if (side && !now.state.known_to.includes(side)) {
    const seen = ship.moments
      .filter((each) => each.beat <= now.beat && each.pose && each.state.known_to.includes(side))
      .at(-1);
    return (
      seen?.pose && { ship, pose: seen.pose, state: { ...seen.state, strength: null, smoking: false }, lost: true }
    );
  }
  const state = side && side !== ship.side ? { ...now.state, strength: null } : now.state;
  const leg = share < 1 && ship.legs.filter((each) => each.beat === beat && each.way !== "placed").at(-1);
  if (!leg) return { ship, pose: now.pose, state };
  const done = partOf(leg.points, share);
  return { ship, pose: done[done.length - 1], state, wake: { way: leg.way, d: line(done) } };
}

/** @param {Run[]} runs @param {number} beat @param {number} share @param {number} turn */
function torpedoAt(runs, beat, share, turn) {
  const begun = runs.filter((run) => run.beat <= beat);
  const last = begun.at(-1);
  if (!last || (last.outcome === "running" ? last.turn < turn - 1 : last.turn < turn)) return undefined;
  const start = last.from_in ?? last.to_in;
  const going = last.beat === beat ? Math.min(share / (last.outcome === "hit" ? LANDING : 1), 1) : 1;
  const tip = between(start, last.to_in, going);
  // A dowel that was picked up and laid again leaves no wake between.
  const joined = begun.filter(
    (run, index) =>
      run.from_in &&
      begun.slice(index).every((each, n, rest) => !n || distance(rest[n - 1].to_in, each.from_in ?? each.to_in) < 1),
  );
  const from = joined[0]?.from_in ?? start;
  const age = last.beat === beat ? Math.max(share - LANDING, 0) / (1 - LANDING) : 1;
  const outcome = going < 1 ? "running" : last.outcome;
  return { firer: last.firer, from, tip, outcome, age, fresh: last.beat === beat };
}

/**
 * Returns all that is on the sea at a time, as it truly was, or as one side knew it.
 * @param {Timeline} timeline
 * @param {number} time
 * @param {string} [side]
 */
export function sceneAt(timeline, time, side) {
  const beat = Math.ceil(time);
  const share = 1 - (beat - time);
  const { turn } = timeline.beats[beat];
  const ships = [...timeline.ships.values()].flatMap((ship) => shipAt(ship, beat, share, side) ?? []);
  const inSight = new Set(ships.filter((each) => !each.lost).map((each) => each.ship.tag));
  const first = timeline.turnStarts.filter((start) => start <= beat).at(-1) ?? 0;
  const facts = timeline.beats
    .slice(first, beat + 1)
    .flatMap(({ facts }, index) =>
      facts.map((fact) => ({ ...fact, fresh: first + index === beat, share: first + index === beat ? share : 1 })),
    );
  const salvos = facts.flatMap((salvo) => {
    if (salvo.fact !== "salvo" || !salvo.target_in || !inSight.has(salvo.target)) return [];
    // The players saw only a marker near the fall.
    const fall = (side ? salvo.splash_in : salvo.fall_in) ?? salvo.target_in;
    return { ...salvo, fall, from: inSight.has(salvo.firer) && salvo.from_in };
  });
  return {
    beat,
    settled: share < 1 ? beat - 1 : beat,
    ships,
    salvos,
    charges: facts.filter((fact) => fact.fact === "depth_charge_run"),
    torpedoes: timeline.runs.flatMap((runs) => torpedoAt(runs, beat, share, turn) ?? []),
  };
}

/** Tells whether a fact is a shell's or a torpedo's hit. @param {api.ReplayStep["facts"][number]} fact */
export const isHit = (fact) =>
  (fact.fact === "salvo" && fact.verdict === "hit") || (fact.fact === "torpedo_run" && fact.outcome === "hit");
