// Shows the referee's desk beside the chart: the turn, the latest result, and whatever is being done now.

import { Badge } from "../../lib/icons.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { Changes, Warnings, Working, saidTo, salvoIn } from "./Results.js";
import { TurnTasks, Questions } from "./TurnTasks.js";
import { secrecyOf } from "./defaultControls.js";
import { Fleet, Picked } from "./Fleet.js";
import { PlacementGuide } from "./PlacementGuide.js";
import { Heading, Pill, openReview } from "../../lib/panelParts.js";

/** @import {Navigation, Play} from "./playContext.js" */

/** @param {{play: Play}} props */
function TurnBar({ play }) {
  const { public: open, prompt, goes, questions } = play.view;
  const next = () => play.act({ type: "next_turn" });
  const livery = play.pieces.find((piece) => piece.side && piece.side === open.go?.side)?.livery;
  const { outcome } = open;
  const ending = outcome && `${outcome.winner ? `${outcome.winner} wins. ` : ""}${outcome.reason}`;
  const asked = open.turn ? prompt : "Lay out the ships first.";
  const yourCall = questions.some((question) => question.is_alert) ? "An alert waits under Calls." : "Your call.";
  return html`<section class="turn-bar" aria-label="Turn">
    <div>
      <h2>${outcome ? "Game over" : open.turn ? `Turn ${open.turn}` : "Setting up"}</h2>
      <p role="status">
        ${livery !== undefined && html`<${Badge} livery=${livery} /> `}
        ${ending ?? (questions.length ? yourCall : asked)}
      </p>
    </div>
    ${outcome && html`<${Pill} strong onClick=${() => openReview()}>Review<//>`}
    ${
      !outcome &&
      html`
        <${Pill} strong=${!open.go} disabled=${play.busy} onClick=${next}>${open.turn ? "Next turn" : "Start turn 1"}<//>
        ${open.go && goes.length > 0 && html`<${Pill} strong disabled=${play.busy} onClick=${() => play.act({ type: "end_go" })}>End go<//>`}
      `
    }
  </section>`;
}

/** Whose go it is belongs to the turn bar, where it cannot go out of date. @param {api.Result[]} results */
const newsIn = (results) => saidTo(results.filter((result) => result.kind !== "go"));

/** The last thing worth telling: not a phone's order or a move, unless something came of it. @param {Play} play */
const latestOf = ({ lines }) =>
  lines.find(
    ({ by, kind, warnings, results, standing }) =>
      (by.role !== "side" || newsIn(results).length) &&
      standing === "stands" &&
      !["settings", "call"].includes(kind) &&
      (!["move", "lift", "end_go"].includes(kind) || warnings.length || newsIn(results).length),
  );

/**
 * The working stays as the referee last left it, open or shut, but a secret always starts shut.
 * @param {{play: Play, line: api.LogLine, expanded: boolean, onExpand: (open: boolean) => void, onOpen: (entry: number) => void}} props
 */
function Latest({ play, line, expanded, onExpand, onOpen }) {
  const { results, kind, entry } = line;
  const salvo = salvoIn(results);
  const [said, aside] = [newsIn(results), saidTo(results, "referee")];
  const { secret, notesOutside, notesInside } = (play.controls?.secrecyOf ?? secrecyOf)(line);
  const ResultButtons = play.controls?.ResultButtons;
  const plain = kind === "end_go" ? "At the end of a go:" : line.text;
  const headline = said.join(" ") || (secret ? "Noted in secret." : plain);
  const hasWorking = results.some((result) => result.steps.length);
  const asides = aside.map((text) => html`<p class="for-referee">${text}</p>`);
  const { redo } = play.page;
  async function ruleKick() {
    if ((await play.ask(`/log/${entry}/withdraw`)) && play.live) play.setGuide({ putBack: Number(line.action?.tag) });
  }
  return html`<section class="latest" aria-label="Result" key=${entry}>
    <p class="headline" role="status">
      ${salvo && html`<b class="verdict verdict-${salvo.verdict}">${salvo.verdict}</b>`}<span>${headline}</span>
    </p>
    ${notesOutside && html`${asides}<${Warnings} warnings=${line.warnings} />`}
    <div class="pills">
      ${ResultButtons && html`<${ResultButtons} play=${play} line=${line} />`}
      ${line.by.role === "camera" && kind === "move" && html`<${Pill} onClick=${ruleKick}>It was a kick<//>`}
      ${kind === "undo" && redo && html`<${Pill} onClick=${() => play.ask("/redo", { entry: redo.entry })}>Redo<//>`}
      ${line.action && !["next_turn", "end_go"].includes(kind) && html`<${Pill} onClick=${() => onOpen(entry)}>Correct<//>`}
    </div>
    ${play.receipt?.entry === entry && html`<${Changes} receipt=${play.receipt} />`}
    ${
      (secret || hasWorking) &&
      html`<details open=${expanded && !secret} onToggle=${(/** @type {api.ToggleEvent} */ event) => secret || onExpand(event.target.open)}>
        <summary>${secret ? "For your eyes only" : "Working"}</summary>
        ${notesInside && html`${asides}<${Warnings} warnings=${line.warnings} />`}
        <${Working} results=${results} />
      </details>`
    }
  </section>`;
}

/**
 * @param {Navigation & {play: Play, selection: api.Selection, north: number, readout: unknown}} props `readout` is the
 *   range, for a game that only measures.
 */
export function Desk({ play, selection, onSelect, onSheet, north, readout, ...listing }) {
  const line = latestOf(play);
  const { from, to } = selection;
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [line?.entry, from, play.guide, play.view.questions.length]);
  const [expanded, setExpanded] = useState(false);
  const latest =
    line &&
    html`<${Latest} play=${play} line=${line} expanded=${expanded} onExpand=${setExpanded}
      onOpen=${(/** @type {number} */ entry) => onSheet({ name: "log", entry })} />`;
  const fleet = html`<div class="wide-only"><${Fleet} play=${play} selection=${selection} ...${listing} /></div>`;
  const Shot =
    from !== undefined &&
    to !== undefined &&
    play.cardOf(from) &&
    (play.cardOf(to) || play.view.targets[from]?.includes(to)) &&
    play.controls?.Shot;

  function body() {
    if (play.pointing?.title)
      return html`<${Heading} label="Cancel" onClose=${() => play.setPointing(undefined)}>${play.pointing.title}<//>`;
    if (play.guide) return html`<${PlacementGuide} play=${play} north=${north} />`;
    if (from !== undefined)
      return html`<${Picked} key=${from} play=${play} tag=${from} onSelect=${onSelect} onSheet=${onSheet}
        latest=${line?.action?.ship === from && latest} readout=${!play.controls && play.pointOf(from) && readout} fleet=${fleet} />`;
    return html`
      <${Questions} play=${play} />${play.controls && html`<${play.controls.Due} play=${play} />`}${latest}
      <${TurnTasks} play=${play} onSelect=${onSelect} onSheet=${onSheet} />${fleet}
    `;
  }
  return html`
    <div class="desk">
      <${TurnBar} play=${play} />
      <div class="desk-body" ref=${scroller}>${body()}</div>
    </div>
    ${Shot && html`<${Shot} key="${from} ${to}" play=${play} firer=${from} target=${to} onClose=${() => onSelect({})} />`}
  `;
}
