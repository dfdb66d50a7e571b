// The game's ships: the list of them, and what can be done with the one that is picked.

import { distance } from "../../lib/geometry.js";
import { Badge } from "../../lib/icons.js";
import { isGear } from "../../lib/pieces.js";
import { classes, html, useState } from "../../lib/ui.js";
import { putOnChart } from "./TurnTasks.js";
import { TaskList, Heading, Pill } from "../../lib/panelParts.js";

/** @import {Ruler} from "../../lib/format.js" */
/** @import {Problem, Range, Selection} from "../../lib/types.js" */
/** @import {Play} from "./playContext.js" */
/** @typedef {{play: Play, ranges: Map<number, Range>, lengths: Ruler, onTap: (tag: number) => void}} Listing */

/** @param {Listing & {selection: Selection, problems: Problem[]}} props */
export function Fleet({ play, selection, problems, ranges, lengths, onTap }) {
  function row({ tag, name, type, at }) {
    const card = play.cardOf(tag);
    const depth = play.view.submarines.find((boat) => boat.tag === tag)?.depth;
    const whereabouts =
      depth && depth !== "surfaced"
        ? depth
        : at
          ? at.stale
            ? (problems.find((each) => each.tag === tag)?.label ?? "out of view")
            : type
          : card?.elsewhere
            ? "hidden"
            : "no place";
    const note = card && card.status !== "afloat" ? card.status : whereabouts;
    const [health] = card?.stats ?? [];
    return html`<button key=${tag} class=${classes("row", { stale: at?.stale, sunk: card?.status === "sunk" })}
      aria-pressed=${tag === selection.from || tag === selection.to} onClick=${() => onTap(tag)}>
      <bdi>${name}</bdi><small>${note}${card?.effects.length > 0 && " · damaged"}</small>
      <b>${ranges.has(tag) ? lengths.text(ranges.get(tag).range) : health && `${health.value} ${health.label}`}</b>
    </button>`;
  }
  const ships = play.pieces.filter((piece) => !isGear(piece));
  const gear = play.pieces.filter(isGear);
  return html`
    ${[...new Set(ships.map((ship) => ship.side))].map((side) => {
      const members = ships.filter((ship) => ship.side === side);
      return html`<section class="side" key=${side}>
        <h3><${Badge} livery=${members[0].livery} /><bdi>${side || "No side"}</bdi></h3>${members.map(row)}
      </section>`;
    })}
    ${gear.length > 0 && html`<details class="gear"><summary>Markers and torpedoes</summary>${gear.map(row)}</details>`}
  `;
}

/** @param {{play: Play, tag: number, onSelect: Function, onSheet: Function, latest: unknown, readout: unknown, fleet: unknown}} props */
export function Picked({ play, tag, onSelect, onSheet, latest, readout, fleet }) {
  const [open, setOpen] = useState(undefined);
  const [piece, card] = [play.pieceOf(tag), play.cardOf(tag)];
  const orders = (card && play.controls?.ordersFor(play, card)) || [];
  const order = orders.find(({ title }) => title === open);
  if (order) {
    return html`
      <${Heading} label="Back" onClose=${() => setOpen(undefined)}><bdi>${piece.name}</bdi><small>${order.title}</small><//>
      <${order.Panel} play=${play} card=${card} onDone=${() => onSelect({})} />
      ${order.repeats && latest}
    `;
  }
  // From the chart, since ranges that arrived later would shuffle the buttons under a finger.
  const reach = (/** @type {{tag: number}} */ other) =>
    piece.at && play.pointOf(other.tag) ? distance(play.pointOf(tag), play.pointOf(other.tag)) : Number.MAX_VALUE;
  const targets = (card?.status === "afloat" ? (play.controls?.targetsFor(play, card) ?? []) : [])
    .sort((a, b) => reach(a) - reach(b))
    .map(
      (
        other,
      ) => html`<${Pill} key=${other.tag} label="Fire at ${other.name}" onClick=${() => onSelect({ from: tag, to: other.tag })}>
        <bdi>${other.name}</bdi>${reach(other) < Number.MAX_VALUE && html`<small>${play.lengths.text(reach(other))}</small>`}
      <//>`,
    );
  const putBack = () =>
    play.ask("/put-back", { tags: [tag] }, { review: `Put back ${piece.name}` }).then((done) => done && onSelect({}));
  return html`
    ${readout || html`<${Heading} label="Clear" onClose=${() => onSelect({})}><${Badge} livery=${piece.livery} /><bdi>${piece.name}</bdi><small>${piece.type}</small><//>`}
    <div class="pills">
      ${card && html`<${Pill} onClick=${() => onSheet({ name: "card", tag })}>Card<//>`}
      ${orders.map(({ title }) => html`<${Pill} onClick=${() => setOpen(title)}>${title}<//>`)}
    </div>
    <${TaskList} title="Fire at" rows=${targets.length ? [html`<div class="pills">${targets}</div>`] : []} />
    ${card && html`<ul class="limits">${card.limits.map((limit) => html`<li>${limit}</li>`)}</ul>`}
    <section class="business" aria-label="Its place">
      <h3>Its place</h3>
      <div class="pills">
        <${Pill} onClick=${() => putOnChart(play, tag)}>Put on the chart<//>
        ${piece.at && html`<${Pill} onClick=${() => play.place(tag, null)}>Take off the chart<//>`}
        ${piece.at && play.watched && html`<${Pill} onClick=${putBack}>It was kicked<//>`}
        ${
          piece.at &&
          !play.live &&
          play.view.public.turn > 0 &&
          html`<${Pill} pressed=${!play.steaming} onClick=${() => play.setCarrying(play.steaming)}>Drag without steaming<//>`
        }
      </div>
    </section>
    ${!card && fleet}
  `;
}
