// Draws where ships have been, where torpedoes will go, and where the two have met.

import { isTorpedo } from "../lib/pieces.js";
import { classes, html } from "../lib/ui.js";
import { angleOf, floorFromLocal, line, towards } from "../lib/geometry.js";

const BURST = `${line(Array.from({ length: 16 }, (_, ray) => towards([0, 0], ray * 22.5, ray % 2 ? 4 : 10)))}z`;

/** @param {{wakes: api.Wake[], pieces: api.PlacedPiece[], view: api.Projection}} props */
export function Wakes({ wakes, pieces, view }) {
  const liveries = new Map(pieces.map((piece) => [piece.tag, piece.livery]));
  return wakes.map(({ tag, path, inferred, legal }, index) => {
    if (!liveries.has(tag)) return null;
    const points = path.map(view.screen);
    const older = wakes[index + 1]?.tag === tag;
    return html`<g class=${classes(`wake livery-${liveries.get(tag)}`, { inferred, older, illegal: !legal })}>
      <path class="wash" d=${line(points)} />
      <path d=${line(points)} />
      <circle cx=${points[0][0]} cy=${points[0][1]} r="2" />
    </g>`;
  });
}

/** Each live torpedo's next advance. @param {{pieces: api.PlacedPiece[], advance: number, view: api.Projection}} props */
export function Runs({ pieces, advance, view }) {
  return pieces
    .filter((piece) => isTorpedo(piece) && !piece.at.spent && piece.at.state !== "moving")
    .map(({ at, livery }) => {
      const [tip, end] = [0, advance].map((ahead) => view.screen(floorFromLocal(at, [0, ahead])));
      const bar = [90, -90].map((aside) => towards(end, angleOf(tip, end) + aside, 3.5));
      return html`<g class="run livery-${livery}"><path class="ahead" d=${line([tip, end])} /><path d=${line(bar)} /></g>`;
    });
}

/** @param {{contacts: api.Contact[], calls: api.Call[], view: api.Projection}} props */
export function Contacts({ contacts, calls, view }) {
  return [
    ...contacts.map(
      ({ torpedo, ship, place }) => html`<g key="${torpedo} ${ship}" class="meeting provisional"
        transform="translate(${view.screen(place).join(" ")})">
        <circle class="ripple" r="16" /><circle r="6" />
      </g>`,
    ),
    ...calls.map(
      ({ id, verdict, sketch }) => html`<g key=${id} class="meeting ${verdict}"
        transform="translate(${view.screen(sketch.place).join(" ")})">
        <circle class="ripple" r="22" />${verdict === "hit" ? html`<path d=${BURST} />` : html`<circle r="8" />`}
      </g>`,
    ),
  ];
}
