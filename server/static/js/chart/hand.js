// The demo's hand. It moves a ship in the simulated hall and shows only an outline: the camera does the rest.

import { send } from "../api.js";
import { html, useRef, useState } from "../ui.js";
import { angleOf, clamp, distance, line, towards } from "./geometry.js";
import { ringRadius } from "./RangeLine.js";
import { shapeOf, shipNear } from "./shapes.js";

/** @import {Box, PlacedPiece, Point, Pose} from "../types.js" */
/** @import {Grip} from "./gestures.js" */
/** @import {Shape} from "./shapes.js" */
/** @import {Projection} from "./viewpoint.js" */
/** @typedef {{piece: PlacedPiece, pose: Pose}} Held */

const GRAB_PX = 18;
const LINGER_MS = 900;

/** @param {Shape} ship */
export const knobOf = (ship) => towards(ship.mast, ship.angle, ringRadius(ship) + 14);

/**
 * @param {Projection} view
 * @param {Box} bounds
 * @param {Shape[]} shapes
 * @param {Shape | undefined} picked The ship that shows a knob to turn her by.
 * @returns {{held?: Held, grab: (point: Point) => Grip | undefined}}
 */
export function useHand(view, bounds, shapes, picked) {
  const [held, setHeld] = useState(undefined);
  const post = useRef({ waiting: new Map(), busy: false, timer: 0 }).current;

  /** One request at a time, so that a late one cannot undo a newer one. @param {PlacedPiece} piece @param {Pose} pose */
  async function put(piece, pose) {
    clearTimeout(post.timer);
    setHeld({ piece, pose });
    post.waiting.set(piece.tag, pose);
    if (post.busy) return;
    post.busy = true;
    for (const [tag, latest] of post.waiting) {
      post.waiting.delete(tag);
      await send("PUT", `/demo/ships/${tag}`, latest).catch(() => {});
    }
    post.busy = false;
  }

  /** @param {Point} start */
  function grab(start) {
    const turning = picked && distance(start, knobOf(picked)) < GRAB_PX;
    const ship = turning ? picked : shipNear(start, GRAB_PX, shapes);
    if (!ship) return undefined;
    const { x, y, heading } = ship.piece.at;
    return {
      /** @param {Point} point */
      move(point) {
        if (turning) return put(ship.piece, { x, y, heading: angleOf(ship.mast, point) - view.north });
        const [east, north] = view.floor([
          ship.mast[0] + point[0] - start[0],
          ship.mast[1] + point[1] - start[1],
        ]);
        return put(ship.piece, {
          x: clamp(east, bounds[0], bounds[2]),
          y: clamp(north, bounds[1], bounds[3]),
          heading,
        });
      },
      release: () => (post.timer = setTimeout(() => setHeld(undefined), LINGER_MS)),
    };
  }
  return { held, grab };
}

/** @param {{held?: Held, picked?: Shape, view: Projection}} props */
export function Hand({ held, picked, view }) {
  const ghost = held && shapeOf(held.piece, view, held.pose);
  const steered = ghost && ghost.piece.tag === picked?.piece.tag ? ghost : picked;
  const knob = steered && knobOf(steered);
  return html`<g class="hand">
    ${ghost && html`<path class="ghost" d="${line(ghost.outline)}z" />`}
    ${
      knob &&
      html`<g class="knob" transform="translate(${knob.join(" ")}) rotate(${steered.angle})">
      <circle r="10" />
      <path d="M-2-3-5 0l3 3M2-3l3 3-3 3" />
    </g>`
    }
  </g>`;
}
