// Draws a plan of the floor, north up, with points that a finger or a mouse can drag.

import { liveryOf } from "../../lib/pieces.js";
import { clamp, cornersOf } from "../../lib/geometry.js";
import { INCHES, ruler } from "../../lib/format.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { USUAL_FLOOR_IN, unitsOf } from "./draft.js";
import { IconButton } from "../../lib/buttons.js";
import { Length } from "../../lib/fields.js";

/** @import {Draft, Editing, Hall} from "./draft.js" */
/**
 * @typedef {object} Handle
 * @property {string} key
 * @property {api.Point} at
 * @property {string} [kind] A class.
 * @property {string} [label]
 * @property {() => void} [onPress]
 * @property {(to: api.Point) => void} [onDrag]
 */

const MARGIN_PX = 22;
const TALLEST_PX = 400;
const ZOOM = 2.5;
const SLOP_PX = 4;

/** West, south, east and north, in inches. @param {Hall} hall @param {Draft} draft */
export function boundsOf({ chart }, draft) {
  return chart.floor
    ? chart.floor.bounds.map((edge) => edge * INCHES[chart.units])
    : [0, 0, ...(draft.size_in ?? USUAL_FLOOR_IN)];
}

/** Where the camera had a piece when the sheet opened. @param {Hall} hall @param {number} tag @returns {[number, number] | undefined} */
export function placeOf({ chart, positions }, tag) {
  const at = positions.find((position) => position.tag === tag);
  return at && [at.x * INCHES[chart.units], at.y * INCHES[chart.units]];
}

/** Without a calibration, only the referee knows how big the floor is. @param {Editing} props */
export function FloorSize({ hall, draft, change }) {
  if (hall.chart.floor) return null;
  const [width, depth] = draft.size_in ?? USUAL_FLOOR_IN;
  const unit = unitsOf(hall).large;
  return html`<div class="form-fields">
    <${Length} label="Floor's width" unit=${unit} least=${12} inches=${width} onChange=${(/** @type {number} */ x) => change({ size_in: [x, depth] })} />
    <${Length} label="Floor's depth" unit=${unit} least=${12} inches=${depth} onChange=${(/** @type {number} */ y) => change({ size_in: [width, y] })} />
  </div>`;
}

/**
 * @param {object} props
 * @param {Hall} props.hall
 * @param {Draft} props.draft
 * @param {Handle[]} props.handles
 * @param {number} [props.chosen] The area that is being edited.
 * @param {(at: api.Point, area: number | undefined) => void} [props.onTap]
 */
export function FloorPlan({ hall, draft, handles, chosen, onTap }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const svg = useRef(/** @type {SVGElement | null} */ (null));
  const grip = useRef(
    /** @type {{key: string, from: api.Point, held: boolean, moved?: boolean} | undefined} */ (undefined),
  );
  const [room, setRoom] = useState(300);
  const [zoomed, setZoomed] = useState(false);
  useLayoutEffect(() => {
    if (!frame.current) return;
    const observer = new ResizeObserver(() => requestAnimationFrame(() => setRoom(frame.current?.clientWidth ?? 300)));
    setRoom(frame.current.clientWidth);
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const [west, south, east, north] = boundsOf(hall, draft);
  const fit = Math.min((room - 2 * MARGIN_PX) / (east - west), TALLEST_PX / (north - south));
  const scale = fit * (zoomed ? ZOOM : 1);
  const screen = (/** @type {api.Point} */ [x, y]) => [MARGIN_PX + (x - west) * scale, MARGIN_PX + (north - y) * scale];
  const points = (/** @type {api.Point[]} */ corners) => corners.map(screen).join(" ");
  const [right, bottom] = screen([east, south]);

  /** To a quarter of an inch, and never off the chart. @param {MouseEvent} event @returns {api.Point} */
  function floorAt({ clientX, clientY }) {
    const { left, top } = svg.current?.getBoundingClientRect() ?? new DOMRect();
    const [x, y] = [west + (clientX - left - MARGIN_PX) / scale, north - (clientY - top - MARGIN_PX) / scale];
    return [clamp(x, west, east), clamp(y, south, north)].map((length) => Math.round(length * 4) / 4);
  }

  /** @param {PointerEvent & {target: SVGElement}} event */
  function press(event) {
    const { left, top } = svg.current?.getBoundingClientRect() ?? new DOMRect();
    const gap = (/** @type {Handle} */ { at }) =>
      Math.hypot(screen(at)[0] + left - event.clientX, screen(at)[1] + top - event.clientY);
    grip.current = undefined;
    if (!event.target.closest(".games-handle")) return;
    // Fingers are wide and handles overlap, so the nearest wins rather than the topmost.
    const [handle] = [...handles].sort((a, b) => gap(a) - gap(b));
    grip.current = { key: handle.key, from: [event.clientX, event.clientY], held: true };
    svg.current?.setPointerCapture(event.pointerId);
    handle.onPress?.();
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    const now = grip.current;
    if (!now?.held) return;
    now.moved ||= Math.hypot(event.clientX - now.from[0], event.clientY - now.from[1]) > SLOP_PX;
    if (now.moved) handles.find((handle) => handle.key === now.key)?.onDrag?.(floorAt(event));
  }
  function release() {
    if (grip.current) grip.current.held = false;
  }
  const tap = (/** @type {MouseEvent & {target: SVGElement}} */ event) =>
    !grip.current && onTap?.(floorAt(event), event.target.dataset.area ? Number(event.target.dataset.area) : undefined);

  const lengths = ruler("in", unitsOf(hall).small === "in" ? "feet" : "metric");
  const step = lengths.step(36 / scale);
  const ticks = (/** @type {number} */ from, /** @type {number} */ to) =>
    Array.from(
      { length: Math.floor(to / step) - Math.ceil(from / step) + 1 },
      (_, i) => (Math.ceil(from / step) + i) * step,
    );
  const sea = hall.chart.floor?.coverage.map((corner) => corner.map((length) => length * INCHES[hall.chart.units]));
  return html`<div class="games-plan">
    <div ref=${frame}>
      <svg ref=${svg} role="img" aria-label="Chart of the floor" width=${right + MARGIN_PX} height=${bottom + MARGIN_PX}
        onPointerDown=${press} onPointerMove=${drag} onPointerUp=${release} onPointerCancel=${release} onClick=${tap}
        ontouchstart=${(/** @type {Event & {target: Element}} */ event) => event.target.closest(".games-handle") && event.preventDefault()}>
        <polygon class="games-sea" points=${points(sea ?? cornersOf([west, south, east, north]))} />
        ${ticks(west, east).map(
          (x) => html`<g class="games-grid" transform="translate(${screen([x, 0])[0]} 0)">
          <path d="M0 ${MARGIN_PX}V${bottom}" /><text y=${bottom + 15}>${lengths.mark(x)}</text>
        </g>`,
        )}
        ${ticks(south, north).map(
          (y) => html`<g class="games-grid" transform="translate(0 ${screen([0, y])[1]})">
          <path d="M${MARGIN_PX} 0H${right}" /><text transform="translate(15 0) rotate(-90)">${lengths.mark(y)}</text>
        </g>`,
        )}
        ${draft.areas.map(
          (area, index) => html`<polygon data-area=${index} points=${points(area.corners_in)}
            class=${classes(`ground-${area.kind}`, { "games-chosen": index === chosen })} />`,
        )}
        ${hall.pieces.map((piece) => {
          const at = placeOf(hall, piece.tag);
          if (!at) return null;
          const heading = hall.positions.find((position) => position.tag === piece.tag)?.heading;
          return html`<polygon class="games-hull livery-${liveryOf(hall.sides, piece.side)}"
            transform="translate(${screen(at).join(" ")}) rotate(${heading})"
            points=${piece.outline_in.map(([x, y]) => [x * scale, -y * scale]).join(" ")} />`;
        })}
        ${handles.map(
          ({ key, at, kind = "", label }) => html`<g key=${key} class="games-handle ${kind}"
            transform="translate(${screen(at).join(" ")})">
            <circle r="18" /><circle r="7" /><path d="M-4 0h8M0-4v8" />${label && html`<text y="-12">${label}</text>`}
          </g>`,
        )}
      </svg>
    </div>
    <${IconButton} icon=${zoomed ? "closer" : "whole"} label=${zoomed ? "Show the whole floor" : "Enlarge the chart"}
      onClick=${() => setZoomed(!zoomed)} />
  </div>`;
}
