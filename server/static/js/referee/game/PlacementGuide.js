// Talks a hand to a place: a splash marker's, a torpedo's or a kicked ship's.

import { RADIANS, distance } from "../../lib/geometry.js";
import { Icon } from "../../lib/icons.js";
import { classes, html } from "../../lib/ui.js";
import { Heading } from "../../lib/panelParts.js";

/** @import {Play} from "./playContext.js" */
/** @typedef {{title: string, point_in: [number, number], heading_rad?: number, tag?: number | null, hint?: string}} Errand */

const NEAR_IN = 0.5;
const NEAR_DEGREES = 4;

/** The guide's errand. Putting back goes on to the next piece by itself. @param {Play} play @returns {Errand | undefined} */
export function errandOf({ guide, page, nameOf }) {
  if (guide.putBack === undefined) return guide;
  const waiting = page.put_back.filter((errand) => errand.place);
  const { tag, place } = waiting.find((errand) => errand.tag === guide.putBack) ?? waiting[0] ?? {};
  return (
    place && {
      title: `Put back ${nameOf(tag)}`,
      tag,
      point_in: [place.x_in, place.y_in],
      heading_rad: place.heading_rad,
    }
  );
}

/** With no piece of its own, the nearest marker or piece in a hand. @param {Play} play @param {Errand} errand */
export function guidedPiece(play, { tag, point_in }) {
  if (!play.live) return undefined;
  const gap = (piece) => distance(play.pointOf(piece.tag), point_in);
  return play.pieces
    .filter((piece) => piece.at && !piece.at.stale)
    .filter((piece) =>
      tag == null ? piece.at.state === "moving" || (piece.type === "marker" && gap(piece) < 12) : piece.tag === tag,
    )
    .sort((a, b) => gap(a) - gap(b))[0];
}

/** A leg too short to write is left out, unless both are. @param {Play} play @param {number} east_in @param {number} north_in */
export function inWords({ lengths }, east_in, north_in) {
  const legs = [
    [lengths.text(Math.abs(north_in)), north_in < 0 ? "south" : "north"],
    [lengths.text(Math.abs(east_in)), east_in < 0 ? "west" : "east"],
  ];
  const long = legs.filter(([length]) => length !== lengths.text(0));
  return (long.length ? long : legs).map((leg) => leg.join(" ")).join(", ");
}

/** Directions from the nearest ship, for a tape. @param {Play} play @param {Errand} errand */
function fromLandmark(play, { tag, point_in }) {
  const astray = play.page.put_back.map((errand) => errand.tag);
  const [nearest] = play.pieces
    .filter((piece) => piece.at && piece.tag !== tag && piece.type !== "torpedo" && !astray.includes(piece.tag))
    .map((piece) => ({ name: `${piece.name}’s mast`, from: play.pointOf(piece.tag) }))
    .sort((a, b) => distance(a.from, point_in) - distance(b.from, point_in));
  const { name, from } = nearest ?? { name: "the chart’s origin", from: [0, 0] };
  return `${inWords(play, point_in[0] - from[0], point_in[1] - from[1])} of ${name}.`;
}

/** @param {{play: Play, north: number}} props `north` is where it points on the screen. */
export function PlacementGuide({ play, north }) {
  const errand = errandOf(play);
  const close = () => play.setGuide(undefined);
  if (!errand) return html`<${Heading} onClose=${close}>Every piece is in its place<//>`;
  const piece = guidedPiece(play, errand);
  const [east_in, north_in] = piece ? errand.point_in.map((to, axis) => to - play.pointOf(piece.tag)[axis]) : [0, 0];
  const gap_in = Math.hypot(east_in, north_in);
  const swing =
    piece && errand.heading_rad != null ? ((errand.heading_rad / RADIANS - piece.at.heading + 900) % 360) - 180 : 0;
  const askew = Math.abs(swing) > NEAR_DEGREES;
  const near = gap_in < NEAR_IN;
  return html`
    <${Heading} onClose=${close}><bdi>${errand.title}</bdi><//>
    ${
      piece &&
      html`<div class=${classes("to-go", { there: near && !askew })} role="group" aria-label="Distance to go">
        ${
          near
            ? html`<${Icon} name=${askew ? "turn" : "tick"} />`
            : html`<svg class="icon" viewBox="-12 -12 24 24" aria-hidden="true">
                <path transform="rotate(${Math.atan2(east_in, north_in) / RADIANS + north})" d="M0 9V-9m-6 6 6-6 6 6" />
              </svg>`
        }
        <p>
          <b>${near ? (askew ? "Turn it" : "There") : play.lengths.text(gap_in)}</b>
          ${!near && html`<span>${inWords(play, east_in, north_in)}</span>`}
          ${askew && html`<span>Turn ${Math.round(Math.abs(swing))}° to ${swing < 0 ? "port" : "starboard"}</span>`}
        </p>
      </div>`
    }
    <p class=${piece ? "aside" : "directions"}>${piece && "Its place is "}${errand.hint ?? fromLandmark(play, errand)}</p>
    ${
      !piece &&
      play.live &&
      html`<p class="aside">
        Carry ${errand.tag == null ? "a tagged marker" : "it"} where the camera can see its tag, and the distance to go shows here.
      </p>`
    }
  `;
}
