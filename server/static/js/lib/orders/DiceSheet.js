// Asks for the faces of real dice, or for leave to roll them.

import { html, useLayoutEffect, useRef, useState } from "../ui.js";
import { Sheet } from "../Sheet.js";
import { Keypad } from "../Keypad.js";

/** Percentile dice show 100 as 00. @param {string} text @param {number} sides */
function faceOf(text, sides) {
  const value = text === "00" && sides === 100 ? 100 : /^\d+$/.test(text) ? Number(text) : 0;
  return value >= 1 && value <= sides ? value : undefined;
}

/** @param {{rolls: api.Roll[], reply: (thrown?: {dice: object, rest: boolean}) => void}} props */
export function DiceSheet({ rolls, reply }) {
  const [texts, setTexts] = useState(rolls.map(() => ""));
  const [at, setAt] = useState(0);
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useLayoutEffect(() => form.current?.querySelectorAll("input")[at].focus(), [at]);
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
  /** @param {api.Roll} roll @param {number} index */
  const die = (roll, index) => html`<label class="die">
    <span><bdi>${roll.label}</bdi><small>D${roll.sides}${roll.side && ` · ${roll.side}`}</small></span>
    <input inputmode="none" autocomplete="off" autofocus=${index === 0} value=${texts[index]} class=${index === at ? "active" : ""}
      onFocus=${() => setAt(index)} onInput=${(/** @type {api.FieldEvent} */ event) => write(index, event.target.value.trim())} />
  </label>`;
  const layout = rolls.every((roll) => roll.sides <= 6) ? "pips" : "dice";
  return html`<${Sheet} title="Throw the dice" onClose=${() => reply()}>
    <form ref=${form} class="stack throw" onSubmit=${(/** @type {Event} */ event) => {
      event.preventDefault();
      reply({ dice, rest: false });
    }}>
      <div class="rolls">${rolls.map(die)}</div>
      ${wrong && html`<p class="warning" role="alert">A D${wrong.sides} shows 1 to ${wrong.sides}.</p>`}
      <${Keypad} layout=${layout} onEdit=${(/** @type {(text: string) => string} */ edit) => write(at, edit(texts[at]))} />
      <div class="buttons-row">
        <button type="button" class="secondary" disabled=${wrong} onClick=${() => reply({ dice, rest: true })}>
          ${faces.some(Boolean) ? "Roll the rest" : "Roll for me"}
        </button>
        <button class="primary" disabled=${!faces.every(Boolean)}>Use these dice</button>
      </div>
    </form>
  <//>`;
}
