// Finds each name a place beside its ship that is clear of hulls and of other names.

import { age } from "../format.js";
import { isTorpedo } from "../pieces.js";
import { RADIANS, between, boxAt, distance, distanceToSegment, overlap, towards } from "./geometry.js";

/** @import {Box, Point} from "../types.js" */
/** @import {Shape} from "./shapes.js" */
/** @import {Projection} from "./viewpoint.js" */

/**
 * @typedef {object} Label
 * @property {Shape} shape
 * @property {string} text
 * @property {number} size Of the type, in pixels.
 * @property {Box} box
 * @property {number} berth Which of `BERTHS` it took.
 * @property {boolean} leader Whether it needs a line to show whose it is.
 */

export const BADGE_PX = 13;
const LONGEST_NAME = 20;
const EDGE_PX = 7;
/** Degrees off the bow, and the gap in pixels, best first. */
const BERTHS = [3, 16, 32, 52].flatMap((gap) =>
  [90, -90, 60, -60, 120, -120, 180, 0, 30, -30, 150, -150].map((angle) => ({ angle, gap })),
);

const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} text @param {number} size */
export function textWidth(text, size) {
  pen.font = "600 100px Barlow, sans-serif";
  return (pen.measureText(text).width * size) / 100;
}

/** Small boxes that cover a line. @param {Point} from @param {Point} to @param {number} width */
export function boxesAlong(from, to, width) {
  const count = Math.min(Math.ceil(distance(from, to) / Math.max(width, 8)), 200) || 1;
  return Array.from({ length: count + 1 }, (_, index) => boxAt(between(from, to, index / count), width, width));
}

/** @param {Shape} shape */
function textOf({ piece }) {
  const letters = [...piece.name];
  const name = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : piece.name;
  return piece.at.stale ? `${name} · ${age(piece.at.age_s)}` : name;
}

/** @param {Shape} shape @param {number} berth @param {number} width @param {number} height */
function boxFor(shape, berth, width, height) {
  const { angle, gap } = BERTHS[berth];
  const along = Math.round(Math.cos(angle * RADIANS) * 2) / 4;
  const start = between(shape.stern, shape.bow, 0.5 + along);
  const direction = shape.angle + angle;
  const [sin, cos] = [Math.abs(Math.sin(direction * RADIANS)), Math.abs(Math.cos(direction * RADIANS))];
  const reach = (sin * width + cos * height + shape.beam) / 2 + gap + 2;
  return boxAt(towards(start, direction, reach), width, height);
}

/**
 * A name with no room is left out, and comes back as the chart is zoomed.
 * @param {Shape[]} shapes Most important first.
 * @param {Projection} view
 * @param {Box[]} reserved
 * @param {Label[]} earlier The last placing. A name keeps its berth while it can, so as not to dance.
 * @returns {Label[]}
 */
export function placeLabels(shapes, view, reserved, earlier) {
  const screen = /** @type {Box} */ ([0, 0, view.width, view.height]);
  const covers = shapes.map((shape) => boxesAlong(shape.bow, shape.stern, Math.max(shape.beam, 4)));
  const taken = [...reserved, ...covers.flat().filter((box) => overlap(box, screen))];
  const berths = new Map(earlier.map((label) => [label.shape.piece.tag, label.berth]));
  const roomy = Math.min(view.width, view.height) > 560;

  const isFree = (/** @type {Box} */ box) =>
    Math.min(box[0], box[1], view.width - box[2], view.height - box[3]) > EDGE_PX &&
    !taken.some((other) => overlap(box, other));

  return shapes.flatMap((shape, index) => {
    const torpedo = isTorpedo(shape.piece);
    if (!covers[index].some((box) => overlap(box, screen))) return [];
    const text = textOf(shape);
    const size = (torpedo ? 11 : 14) + (roomy ? 2 : 0);
    const width = textWidth(text, size) + (torpedo ? 0 : BADGE_PX) + 4;
    const choices = [...BERTHS.keys()].slice(0, torpedo ? 12 : undefined);
    const kept = berths.get(shape.piece.tag);
    if (kept !== undefined) choices.splice(kept - (kept % 12), 0, kept);
    const berth = choices.find((choice) => isFree(boxFor(shape, choice, width, size + 3)));
    if (berth === undefined) return [];
    const box = boxFor(shape, berth, width, size + 3);
    taken.push(box);
    const middle = between([box[0], box[1]], [box[2], box[3]], 0.5);
    const gapTo = (/** @type {Shape} */ other) => distanceToSegment(middle, other.bow, other.stern);
    const mistakable = !torpedo && shapes.some((other) => !isTorpedo(other.piece) && gapTo(other) < gapTo(shape));
    return [{ shape, text, size, box, berth, leader: berth >= 12 || mistakable }];
  });
}
