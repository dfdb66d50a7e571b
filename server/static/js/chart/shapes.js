// Works out where pieces fall on the screen, and which of them a tap means.

import { isTorpedo } from "../lib/pieces.js";
import { distance, distanceToSegment, floorFromLocal, nearestIn } from "../lib/geometry.js";

/** @import {Label} from "./labels.js" */

/**
 * @typedef {object} Shape In pixels.
 * @property {api.PlacedPiece} piece
 * @property {api.Point[]} outline
 * @property {api.Point} mast For a torpedo, its tip.
 * @property {api.Point} bow
 * @property {api.Point} stern
 * @property {number} beam
 * @property {number} angle
 */

/** @template {api.Piece} P @param {P} piece @param {api.Projection} view @param {api.Pose} pose */
export function shapeOf(piece, view, pose) {
  const place = (/** @type {api.Point} */ offset) => view.screen(floorFromLocal(pose, offset));
  const ahead = piece.outline.map((offset) => offset[1]);
  return {
    piece,
    outline: piece.outline.map(place),
    mast: place([0, 0]),
    bow: place([0, Math.max(...ahead)]),
    stern: place([0, Math.min(...ahead)]),
    beam: 2 * Math.max(...piece.outline.map((offset) => offset[0])) * view.scale,
    angle: pose.heading + view.north,
  };
}

/**
 * The ship whose hull or name is nearest. Hulls are a few pixels wide, so a near miss has to count.
 * @param {api.Point} point
 * @param {number} reach
 * @param {Shape[]} shapes
 * @param {Label<Shape>[]} labels
 * @param {boolean} torpedoes Whether they count too.
 */
export function shipNear(point, reach, shapes, labels = [], torpedoes = false) {
  const gaps = [
    ...shapes.map((shape) => ({
      shape,
      gap: distanceToSegment(point, shape.bow, shape.stern) - shape.beam / 2,
    })),
    ...labels.map(({ shape, box }) => ({ shape, gap: distance(point, nearestIn(box, point)) * 2 })),
  ];
  return gaps
    .filter(({ shape, gap }) => gap < reach && (torpedoes || !isTorpedo(shape.piece)))
    .sort((a, b) => a.gap - b.gap)[0]?.shape;
}
