// Everything that the game's controls share.

import { RADIANS } from "../../lib/geometry.js";
import { INCHES, ruler } from "../../lib/format.js";
import { useMemo, useState } from "../../lib/ui.js";
import { gamePieces, isWatched } from "./chartPieces.js";
import { useFetched } from "../../lib/fetching.js";
import { useRequests } from "./requests.js";
import { useSpeech } from "./readAloud.js";

/** @import * as api from "../../lib/types.js" */
/** @typedef {NonNullable<ReturnType<typeof usePlay>>} Play */

/**
 * @param {object} given
 * @param {import("./gameState.js").Game} [given.game]
 * @param {api.Chart} given.chart
 * @param {api.Piece[]} given.seen
 * @param {boolean} given.watching Whether the camera is measuring.
 * @param {import("../../lib/format.js").Notation} given.notation
 * @param {import("../../lib/preferences.js").Preferences} given.preferences
 */
export function usePlay({ game, chart, seen, watching, notation, preferences }) {
  const requests = useRequests(game);
  const lines = useFetched(game ? "/game/log?moves=false&limit=30" : undefined, game?.page.entries)?.entries;
  useSpeech(lines, preferences.speech === "on");
  const lengths = useMemo(() => ruler("in", notation), [notation]);
  const [guide, setGuide] = useState(undefined);
  const [pointing, setPointing] = useState(undefined);
  const [carrying, setCarrying] = useState(false);
  if (!game) return undefined;

  const { page, setup } = game;
  const watched = isWatched(game, chart);
  const live = watched && watching;
  const pieces = gamePieces(game, chart.units, watched ? seen : [], live);
  const pieceOf = (/** @type {number} */ tag) => pieces.find((piece) => piece.tag === tag);
  const inches = INCHES[chart.units];
  const steaming = page.view.public.turn > 0 && !carrying;
  return {
    ...requests,
    page,
    setup,
    view: page.view,
    /** A game with no cards only measures, and has none. */
    controls: page.view.cards.length ? game.controls : undefined,
    lines: lines ?? [],
    /** Writes inches. */
    lengths,
    notation,
    /** In one of the chart's units. */
    inches,
    watched,
    live,
    pieces,
    pieceOf,
    nameOf: (/** @type {number} */ tag) => pieceOf(tag)?.name ?? `Tag ${tag}`,
    cardOf: (/** @type {number} */ tag) => page.view.cards.find((card) => card.tag === tag),
    /** Where a piece is on the chart, in inches. @param {number} tag */
    pointOf(tag) {
      const at = pieceOf(tag)?.at;
      return at && [at.x * inches, at.y * inches];
    },
    /** The place that a hand is being guided to. */
    guide,
    setGuide,
    /** While it is set, a tap on the chart gives its `take` a point in inches. */
    pointing,
    setPointing,
    /** Whether a drag is a move, rather than a piece being carried. */
    steaming,
    setCarrying,
    /** @param {number} tag @param {api.Pose | null} pose In the chart's units. */
    place(tag, pose, steamed = steaming) {
      const place = pose && { x_in: pose.x * inches, y_in: pose.y * inches, heading_rad: pose.heading * RADIANS };
      return requests.ask("/places", { tag, place, steamed });
    },
  };
}
