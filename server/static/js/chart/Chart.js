// Draws the referee's chart, layer by layer from the floor up, and passes on a touch.

import { isGear } from "../lib/pieces.js";
import { classes, html, useMemo, useRef } from "../lib/ui.js";
import { Floor } from "./Floor.js";
import { boxAt } from "../lib/geometry.js";
import { useGestures } from "./gestures.js";
import { DragOutline, knobOf, useDragging } from "./dragging.js";
import { placeLabels } from "./labels.js";
import { BorderAndScale, marginBoxes } from "./BorderAndScale.js";
import { Name, Piece } from "./Pieces.js";
import { RangeLine, placeFigure, sightBoxes } from "./RangeLine.js";
import { shapeOf, shipNear } from "./shapes.js";
import { Contacts, Runs, Wakes } from "./Tracks.js";

/** @import {Shape} from "./shapes.js" */
/** @import {Viewpoint} from "./viewpoint.js" */

const TAP_REACH_PX = 32;

/**
 * @typedef {object} ChartProps
 * @property {api.Floor} floor
 * @property {api.PlacedPiece[]} pieces
 * @property {api.Wake[]} wakes
 * @property {number} advance Of a torpedo, in a turn.
 * @property {api.Contact[]} contacts
 * @property {api.Call[]} calls Those to mark.
 * @property {Viewpoint} viewpoint
 * @property {string[]} failed The ids of the cameras that are not measuring, where there are several.
 * @property {boolean} picture Whether to lay the camera's picture underneath.
 * @property {boolean} movable Whether ships can be dragged.
 * @property {import("./dragging.js").Placing} [placing] What a drag does, if it is not the demo's hand.
 * @property {unknown} [under] Drawn below the ships.
 * @property {unknown} [over] Drawn above them.
 * @property {api.Box[]} [occupied] What names must keep off.
 * @property {(tag: number | undefined, point: api.Point) => void} onTap
 */

/** @param {ChartProps & api.Measuring} props */
export function Chart(props) {
  const { floor, pieces, wakes, advance, contacts, calls, viewpoint, picture, failed, movable, placing } = props;
  const { under, over, onTap, occupied = [], from, to, ranges, lengths } = props;
  const { view } = viewpoint;
  const isPicked = (/** @type {Shape} */ { piece }) => piece === from || piece === to;
  const rank = (/** @type {Shape} */ shape) => (isPicked(shape) ? 0 : isGear(shape.piece) ? 2 : 1);
  const shapes = pieces.map((piece) => shapeOf(piece, view, piece.at)).sort((a, b) => rank(a) - rank(b));
  const [firer, target] = [from, to].map((piece) => shapes.find((shape) => shape.piece === piece));
  const range = to && ranges.get(to.tag);
  const figure = range && firer && target && placeFigure(firer, target, lengths.text(range.range), shapes);

  const reserved = [...marginBoxes(view), ...occupied];
  if (firer && target) reserved.push(...sightBoxes(firer, target));
  if (figure) reserved.push(figure.box);
  if (firer && movable) reserved.push(boxAt(knobOf(firer), 22, 22));
  const labels = useRef(/** @type {import("./labels.js").Label<Shape>[]} */ ([]));
  labels.current = placeLabels(shapes, view, reserved, labels.current);

  const hand = useDragging(view, floor.bounds, shapes, firer, placing);
  const gestures = useGestures(
    viewpoint,
    (point) => onTap(shipNear(point, TAP_REACH_PX, shapes, labels.current)?.piece.tag, view.floor(point)),
    (point) => (movable ? hand.grab(point) : undefined),
  );

  const hulls = shapes.map(
    (shape) => html`<${Piece} key=${shape.piece.tag} shape=${shape} picked=${isPicked(shape)} />`,
  );
  const names = labels.current.map((label) => html`<${Name} label=${label} picked=${isPicked(label.shape)} />`);
  const [below, above] = useMemo(
    () => [
      html`<${Floor} floor=${floor} view=${view} lengths=${lengths} picture=${picture} failed=${failed} />`,
      html`<${BorderAndScale} view=${view} lengths=${lengths} />`,
    ],
    [floor, view, lengths, picture, failed.join()],
  );
  return html`
    <div ref=${viewpoint.element} class=${classes("chart", { pictured: picture })} tabindex="0" role="group"
      aria-label="Chart of the floor. Arrow keys pan, plus and minus zoom, and 0 shows it all." ...${gestures}>
      ${
        view.width > 40 &&
        view.height > 40 &&
        html`<svg aria-hidden="true">
        ${below}
        <g>${under}</g>
        <g><${Wakes} wakes=${wakes} pieces=${pieces} view=${view} /></g>
        <g>${hulls.reverse()}</g>
        <g><${Runs} pieces=${pieces} advance=${advance} view=${view} /></g>
        <g><${Contacts} contacts=${contacts} calls=${calls} view=${view} /></g>
        ${firer && html`<${RangeLine} from=${firer} to=${target} figure=${figure} />`}
        <g>${over}</g>
        <g>${names}</g>
        ${movable && html`<${DragOutline} held=${hand.held} picked=${firer} view=${view} lengths=${lengths} />`}
        ${above}
      </svg>`
      }
    </div>
  `;
}
