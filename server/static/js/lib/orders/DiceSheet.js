// Asks for real dice, one tap to a die or to a handful, or for leave to roll them.

import { guardLastTap } from "../doubleTaps.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../ui.js";
import { Sheet } from "../Sheet.js";

/**
 * @typedef {object} Throw One figure to ask for: a die's face, or how many of a handful hit.
 * @property {string} key
 * @property {string} label
 * @property {string} note
 * @property {number} least
 * @property {number} most
 * @property {number} [was] What it came to before an Undo.
 */

/** @param {api.WantedRoll[]} rolls @returns {Throw[]} */
function throwsOf(rolls) {
  const [{ key, sides, hits_on, side }] = rolls;
  const whose = (/** @type {string | null} */ name) => (name ? ` · ${name}` : "");
  const isHandful = rolls.every((roll) => roll.sides === sides && roll.hits_on === hits_on && roll.side === side);
  if (rolls.length > 1 && isHandful && hits_on && hits_on > 1 && hits_on <= sides) {
    const hits = rolls.filter((roll) => Number(roll.was) >= hits_on).length;
    const faces = hits_on === sides ? `a ${sides}` : `${hits_on} or more`;
    const label = `How many of ${rolls.length} D${sides} show ${faces}?`;
    const was = rolls.every((roll) => roll.was) ? hits : undefined;
    return [{ key: `${key}/hits`, label, note: `Each is a hit${whose(side)}`, least: 0, most: rolls.length, was }];
  }
  return rolls.map((roll) => ({
    key: roll.key,
    label: roll.label,
    note: `D${roll.sides}${whose(roll.side)}`,
    least: 1,
    most: roll.sides,
    was: roll.was ?? undefined,
  }));
}

/** Percentile dice show 100 as 00. @param {string} text @param {Throw} wanted */
function figureOf(text, { least, most }) {
  const value = text === "00" && most === 100 ? 100 : /^\d+$/.test(text) ? Number(text) : NaN;
  return value >= least && value <= most ? value : undefined;
}

/** A D100's faces are set out as its two dice read, with a row for each ten. @param {Throw} wanted */
const facesOf = ({ least, most }) =>
  most === 100
    ? Array.from({ length: 100 }, (_, face) => String(face).padStart(2, "0"))
    : Array.from({ length: most - least + 1 }, (_, index) => String(least + index));

/** @param {{rolls: api.WantedRoll[], reply: (thrown?: {dice: object, rest: boolean}) => void}} props */
export function DiceSheet({ rolls, reply }) {
  const throws = throwsOf(rolls);
  const [texts, setTexts] = useState(throws.map(({ was }) => String(was ?? "")));
  const [repeating, setRepeating] = useState(throws.some(({ was }) => was !== undefined));
  const [at, setAt] = useState(Math.max(texts.indexOf(""), 0));
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useLayoutEffect(() => form.current?.querySelectorAll("input")[at].focus(), [at]);
  const figures = throws.map((each, index) => figureOf(texts[index], each));
  const wrong = throws.find((_, index) => figures[index] === undefined && !["", "0"].includes(texts[index]));
  const diceOf = (/** @type {string[]} */ all) =>
    Object.fromEntries(
      throws.map((each, index) => [each.key, figureOf(all[index], each)]).filter(([, figure]) => figure !== undefined),
    );

  /** @param {number} index @param {string} text */
  function write(index, text) {
    const all = texts.map((old, each) => (each === index ? text : old));
    setTexts(all);
    const isWhole =
      figureOf(text, throws[index]) !== undefined && Number(`${text}0`) > Math.min(throws[index].most, 99);
    if (isWhole || /^0\d$/.test(text)) setAt(Math.min(index + 1, throws.length - 1));
    return all;
  }
  /** The last die that is tapped sends them all, unless earlier ones are being looked over. @param {string} face */
  function choose(face) {
    const dice = diceOf(write(at, face));
    if (throws[at].most > 6) guardLastTap();
    setAt(Math.min(at + 1, throws.length - 1));
    if (!repeating && Object.keys(dice).length === throws.length) reply({ dice, rest: false });
  }
  function throwAgain() {
    guardLastTap();
    setTexts(throws.map(() => ""));
    setRepeating(false);
    setAt(0);
  }
  /** @param {Throw} each @param {number} index */
  const die = ({ label, note }, index) => html`<label class="die">
    <span><bdi>${label}</bdi><small>${note}</small></span>
    <input inputmode="none" autocomplete="off" autofocus=${index === at} value=${texts[index]} class=${index === at ? "active" : ""}
      onFocus=${() => setAt(index)} onInput=${(/** @type {api.FieldEvent} */ event) => write(index, event.target.value.trim())} />
  </label>`;
  // The field keeps the focus, so that a real keyboard goes on working.
  const keepFocus = (/** @type {Event} */ event) => event.preventDefault();
  const faces = facesOf(throws[at]);
  return html`<${Sheet} title="Throw the dice" onClose=${() => reply()}>
    <form ref=${form} class=${classes("stack throw", { many: faces.length > 24 })} onSubmit=${(
      /** @type {Event} */ event,
    ) => {
      event.preventDefault();
      reply({ dice: diceOf(texts), rest: false });
    }}>
      ${repeating && html`<p class="aside">This is what was thrown before the Undo.</p>`}
      <div class="rolls">${throws.map(die)}</div>
      ${wrong && html`<p class="warning" role="alert">It must be from ${wrong.least} to ${wrong.most}.</p>`}
      <div class="keys faces" role="group" aria-label="Keypad" onMouseDown=${keepFocus}>
        ${faces.map((face) => html`<button type="button" onClick=${() => choose(face)}>${face}</button>`)}
      </div>
      <div class="buttons-row">
        ${
          repeating
            ? html`<button type="button" class="secondary" onClick=${throwAgain}>Throw again</button>`
            : html`<button type="button" class="secondary" disabled=${wrong} onClick=${() => reply({ dice: diceOf(texts), rest: true })}>
                ${texts.some(Boolean) ? "Roll the rest" : "Roll for me"}
              </button>`
        }
        <button class="primary" disabled=${figures.includes(undefined)}>Use these dice</button>
      </div>
    </form>
  <//>`;
}
