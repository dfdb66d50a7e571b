// What a request comes back to ask: real dice, whether to insist, or whether its consequences are wanted.

import { Icon } from "../../lib/icons.js";
import { Sheet } from "../../lib/Sheet.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { Changes } from "./Results.js";
import { Keypad } from "../../lib/Keypad.js";

/** @param {{query: any}} props */
export function RequestDialog({ query }) {
  const Kind = { dice: Dice, refusal: Refused, review: Review }[query.kind];
  return html`<${Kind} ...${query} />`;
}

/** Percentile dice show 100 as 00. @param {string} text @param {number} sides */
function faceOf(text, sides) {
  const value = text === "00" && sides === 100 ? 100 : /^\d+$/.test(text) ? Number(text) : 0;
  return value >= 1 && value <= sides ? value : undefined;
}

function Dice({ rolls, reply }) {
  const [texts, setTexts] = useState(rolls.map(() => ""));
  const [at, setAt] = useState(0);
  const form = useRef(null);
  useLayoutEffect(() => form.current.querySelectorAll("input")[at].focus(), [at]);
  const faces = rolls.map((roll, index) => faceOf(texts[index], roll.sides));
  const wrong = rolls.find((_, index) => !faces[index] && !["", "0"].includes(texts[index]));
  const dice = Object.fromEntries(rolls.map((roll, index) => [roll.key, faces[index]]).filter(([, face]) => face));

  /** @param {number} index @param {string} text */
  function write(index, text) {
    if (!text && !texts[index]) return setAt(Math.max(index - 1, 0));
    setTexts(texts.map((old, each) => (each === index ? text : old)));
    const { sides } = rolls[index];
    const whole = faceOf(text, sides) && text !== "10" && text.length >= String(sides - 1).length;
    return whole && setAt(Math.min(index + 1, rolls.length - 1));
  }
  const die = (roll, index) => html`<label class="die">
    <span><bdi>${roll.label}</bdi><small>D${roll.sides}${roll.side && ` · ${roll.side}`}</small></span>
    <input inputmode="none" autocomplete="off" autofocus=${index === 0} value=${texts[index]} class=${index === at ? "active" : ""}
      onFocus=${() => setAt(index)} onInput=${(event) => write(index, event.target.value.trim())} />
  </label>`;
  const layout = rolls.every((roll) => roll.sides <= 6) ? "pips" : "dice";
  return html`<${Sheet} title="Throw the dice" onClose=${() => reply()}>
    <form ref=${form} class="stack throw" onSubmit=${(event) => {
      event.preventDefault();
      reply({ dice, rest: false });
    }}>
      <div class="rolls">${rolls.map(die)}</div>
      ${wrong && html`<p class="warning" role="alert">A D${wrong.sides} shows 1 to ${wrong.sides}.</p>`}
      <${Keypad} layout=${layout} onEdit=${(edit) => write(at, edit(texts[at]))} />
      <div class="buttons-row">
        <button type="button" class="secondary" disabled=${wrong} onClick=${() => reply({ dice, rest: true })}>
          ${faces.some(Boolean) ? "Roll the rest" : "Roll for me"}
        </button>
        <button class="primary" disabled=${!faces.every(Boolean)}>Use these dice</button>
      </div>
    </form>
  <//>`;
}

function Refused({ message, lost, banned, reply }) {
  return html`<${Sheet} title=${lost ? "No answer" : "Not done"} onClose=${() => reply()}>
    <div class="stack">
      <p class="warning" role="alert"><${Icon} name="warning" /><span>${message}</span></p>
      ${lost && html`<p class="aside">It may have got through. Trying again from here will not do it twice.</p>`}
      <div class="buttons-row">
        <button class="secondary" onClick=${() => reply()}>Go back</button>
        ${(lost || banned) && html`<button class="primary" onClick=${() => reply(true)}>${lost ? "Try again" : "Allow it anyway"}</button>`}
      </div>
    </div>
  <//>`;
}

function Review({ title, receipt, reply }) {
  const same = !receipt.changes.length && !receipt.cards.length;
  return html`<${Sheet} title=${title} onClose=${() => reply()}>
    <div class="stack">
      <p class="aside">${same ? "No result and no card changes." : "This is what changes. Everyone keeps their dice."}</p>
      <${Changes} receipt=${receipt} />
      <div class="buttons-row">
        <button class="secondary" onClick=${() => reply()}>Go back</button>
        <button class="primary" onClick=${() => reply(true)}>Confirm</button>
      </div>
    </div>
  <//>`;
}
