// Puts the game's pieces, sea and ranges into the chart's terms.

import { USUAL_FLOOR_IN } from "../scenario/draft.js";
import { RADIANS, boxAround, cornersOf } from "../../lib/geometry.js";
import { INCHES } from "../../lib/format.js";
import { liveryOf } from "../../lib/pieces.js";

/** @import {Game} from "./gameState.js" */

/** Whether the camera has any say in this game. @param {Game} game @param {api.Chart} chart */
export const isWatched = (game, chart) => Boolean(chart.floor && game.page.settings.camera);

/** A sea for a game that has no camera to bound it. @param {Game} game @param {api.Units} units @returns {api.Floor} */
export function plainSea({ setup, page }, units) {
  const { size_in, areas } = setup.scenario;
  const points_in = [
    [0, 0],
    size_in ?? USUAL_FLOOR_IN,
    ...areas.flatMap((area) => area.corners_in),
    ...page.floor.map((place) => [place.x_in, place.y_in]),
  ];
  const bounds = boxAround(points_in).map((edge) => edge / INCHES[units]);
  return { coverage: cornersOf(bounds), bounds, anchors: [], unwatched: true };
}

/**
 * Where the camera sees each piece, or else where the game has it.
 * @param {Game} game
 * @param {api.Units} units
 * @param {api.Piece[]} seen The camera's pieces, if it has any say.
 * @param {boolean} live
 * @returns {api.Piece[]}
 */
export function gamePieces({ setup, page, fleet, paused }, units, seen, live) {
  const inches = INCHES[units];
  const sides = [...new Set([...page.view.public.sides, ...setup.pieces.map((piece) => piece.side)].filter(Boolean))];
  return setup.pieces.map(({ tag, name, side, type, outline_in }) => {
    const place = page.floor.find((each) => each.tag === tag);
    const model = paused ? undefined : seen.find((each) => fleet.game_tags[each.tag] === tag);
    const sighted = model?.at && { ...model.at, tag };
    /** @type {api.Position | undefined} */
    const settled = place && {
      tag,
      x: place.x_in / inches,
      y: place.y_in / inches,
      heading: (((place.heading_rad / RADIANS) % 360) + 360) % 360,
      sigma: place.sigma_in / inches,
      stale: place.stale,
      kept: false,
      age_s: sighted?.age_s ?? null,
      state: "resting",
      lifted: false,
      spent: false,
    };
    const placedByHand = place?.sigma_in === 0 && (sighted?.stale || sighted?.kept);
    const at = live && sighted && !placedByHand ? sighted : settled;
    const card = page.view.cards.find((each) => each.tag === tag);
    return {
      tag,
      name,
      side,
      type,
      outline: outline_in.map((offset) => offset.map((length) => length / inches)),
      livery: liveryOf(sides, side),
      gone: true,
      at: at && card?.status === "sunk" ? { ...at, sunk: true } : at,
    };
  });
}

/** The game's ranges, as the camera would give them. @param {api.GameRanges | undefined} answer @param {api.Units} units */
export function gameRanges(answer, units) {
  return new Map(
    (answer?.ranges ?? []).map((line) => [
      line.to,
      {
        range: line.range_in / INCHES[units],
        sigma: line.sigma_in / INCHES[units],
        bearing: (line.bearing_rad / RADIANS + 360) % 360,
        relative_bearing: line.relative_bearing_rad / RADIANS,
      },
    ]),
  );
}
