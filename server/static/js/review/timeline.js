// A review indexed by time. At time 3 the fourth beat has just ended, and at 3.5 the fifth is half done.

import { between, boxAround, distance, line } from "../lib/geometry.js";
import { LIVERIES } from "../lib/pieces.js";

/** How far through a beat its shells land, and its damage shows. */
export const LANDING = 0.6;

/** The last of some things, in order of beat, that had happened by one. */
function latest(things, beat) {
  let [low, high] = [0, things.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (things[middle].beat <= beat) low = middle + 1;
    else high = middle;
  }
  return things[low - 1];
}

export function timelineOf(review) {
  const ships = new Map(
    review.ships.map((ship) => {
      const index = review.sides.indexOf(ship.side);
      return [ship.tag, { ...ship, livery: index < 0 ? LIVERIES : index % LIVERIES, moments: [], legs: [] }];
    }),
  );
  const runs = new Map();
  const turnStarts = [];
  review.beats.forEach(({ legs, changes, facts, turn }, beat) => {
    if (turn !== review.beats[beat - 1]?.turn) turnStarts.push(beat);
    for (const tag of new Set([...legs, ...changes].map((each) => each.ship))) {
      const ship = ships.get(tag);
      const own = legs.filter((leg) => leg.ship === tag);
      const before = ship.moments.at(-1);
      const state = changes.filter((change) => change.ship === tag).at(-1) ?? before.state;
      ship.moments.push({ beat, state, pose: own.at(-1)?.points.at(-1) ?? before?.pose });
      for (const leg of own) ship.legs.push({ ...leg, beat, known_to: state.known_to, d: line(leg.points) });
    }
    for (const run of facts.filter((fact) => fact.fact === "torpedo_run" && fact.to_in)) {
      const key = `${run.firer} ${run.torpedo}`;
      runs.set(key, [...(runs.get(key) ?? []), { ...run, beat, turn }]);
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

/** A box round the ships that are still fighting, which closes in smoothly as the turn goes on. */
export function actionAt({ ships, turnStarts, last }, time) {
  const around = (beat) => {
    const afloat = [...ships.values()]
      .map((ship) => ({ ship, ...latest(ship.moments, beat) }))
      .filter(({ pose, state }) => pose && state.status === "afloat");
    const reach = ({ ship, pose }, side) => [0, 1].map((axis) => pose[axis] + side * ship.outline_in[0][1] * 2);
    return afloat.length > 1 && boxAround(afloat.flatMap((each) => [reach(each, -1), reach(each, 1)]));
  };
  const marks = [0, ...turnStarts, last, last];
  const next = marks.findIndex((beat, index) => index > 0 && (beat > time || index === marks.length - 2));
  // Each box holds the turn to come as well, so that nothing sails out of the picture.
  const [from, to] = [next - 1, next].map((index) => {
    const boxes = [around(marks[index]), around(marks[index + 1]), around(marks[Math.max(index - 1, 0)])].filter(
      Boolean,
    );
    return boxes.length > 0 && boxAround(boxes.flatMap((box) => [box.slice(0, 2), box.slice(2)]));
  });
  const share = (time - marks[next - 1]) / (marks[next] - marks[next - 1] || 1);
  return from && to ? from.map((edge, index) => edge + (to[index] - edge) * share) : undefined;
}

/** The points of a leg as far as a share of the way, the last being where the ship then is. */
function partOf(points, share) {
  const at = (points.length - 1) * share;
  const [from, to] = [points[Math.floor(at)], points[Math.ceil(at)]];
  const turn = ((to[2] - from[2] + 540) % 360) - 180;
  return [...points.slice(0, Math.floor(at) + 1), [...between(from, to, at % 1), from[2] + turn * (at % 1)]];
}

/** Tracks up to a beat, as one path for each ship and way, with where each turn ended. */
export function tracksAt({ ships }, beat, side) {
  return [...ships.values()].map((ship) => {
    const legs = ship.legs.filter(
      (leg) => leg.beat <= beat && leg.way !== "placed" && (!side || leg.known_to.includes(side)),
    );
    const ways = {};
    for (const { way, d } of legs) ways[way] = (ways[way] ?? "") + d;
    const ticks = [...new Map(legs.map((leg) => [leg.turn, leg.points.at(-1)])).values()];
    return { ship, ways, ticks: ticks.map((point) => `${line([point])}h.001`).join("") };
  });
}

function shipAt(ship, beat, share, side) {
  const now = latest(ship.moments, share >= LANDING ? beat : beat - 1);
  if (!now?.pose || now.state.status === "waiting") return undefined;
  if (side && !now.state.known_to.includes(side)) {
    const seen = ship.moments
      .filter((each) => each.beat <= now.beat && each.pose && each.state.known_to.includes(side))
      .at(-1);
    return seen && { ship, pose: seen.pose, state: { ...seen.state, strength: null, smoking: false }, lost: true };
  }
  const state = side && side !== ship.side ? { ...now.state, strength: null } : now.state;
  const leg =
    share < 1 &&
    latest(
      ship.legs.filter((each) => each.beat === beat && each.way !== "placed"),
      beat,
    );
  if (!leg) return { ship, pose: now.pose, state };
  const done = partOf(leg.points, share);
  return { ship, pose: done.at(-1), state, wake: { way: leg.way, d: line(done) } };
}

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
  return {
    firer: last.firer,
    from,
    tip,
    outcome: going < 1 ? "running" : last.outcome,
    age,
    fresh: last.beat === beat,
  };
}

/** All that is on the sea at a time, as it truly was, or as one side knew it. */
export function sceneAt(timeline, time, side) {
  const beat = Math.ceil(time);
  const share = 1 - (beat - time);
  const { turn } = timeline.beats[beat];
  const ships = [...timeline.ships.values()].map((ship) => shipAt(ship, beat, share, side)).filter(Boolean);
  const inSight = new Set(ships.filter((each) => !each.lost).map((each) => each.ship.tag));
  const first = timeline.turnStarts.filter((start) => start <= beat).at(-1);
  const facts = timeline.beats
    .slice(first, beat + 1)
    .flatMap(({ facts }, index) =>
      facts.map((fact) => ({ ...fact, fresh: first + index === beat, share: first + index === beat ? share : 1 })),
    );
  const salvos = facts
    .filter((fact) => fact.fact === "salvo" && fact.target_in && inSight.has(fact.target))
    // The players saw only a marker near the fall.
    .map((salvo) => ({
      ...salvo,
      fall: (side ? salvo.splash_in : salvo.fall_in) ?? salvo.target_in,
      from: inSight.has(salvo.firer) && salvo.from_in,
    }));
  return {
    beat,
    settled: share < 1 ? beat - 1 : beat,
    ships,
    salvos,
    charges: facts.filter((fact) => fact.fact === "depth_charge_run"),
    torpedoes: timeline.runs.map((runs) => torpedoAt(runs, beat, share, turn)).filter(Boolean),
  };
}
