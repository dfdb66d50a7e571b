// Lets a length be typed with one thumb, or on a keyboard with no field to focus first.

import { Keypad, keyed } from "../lib/Keypad.js";
import { readLength } from "../lib/lengths.js";
import { html, useEffect } from "../lib/ui.js";

/** @type {Record<string, string>} */
const KEYBOARD = { Backspace: "⌫", "'": "ft", f: "ft", ",": ".", ".": "." };

/**
 * @param {object} props
 * @param {string} props.typed
 * @param {(change: (typed: string) => string) => void} props.onType
 * @param {api.Ruler} props.lengths
 * @param {string} props.hint Shown until something is typed.
 * @param {() => void} props.onEnter
 */
export function LengthPad({ typed, onType, lengths, hint, onEnter }) {
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function listen(event) {
      const key = /^\d$/.test(event.key) ? event.key : KEYBOARD[event.key];
      if (event.ctrlKey || event.metaKey) return;
      if (key) onType((text) => keyed(text, key));
      else if (event.key === "Enter" && typed) onEnter();
      else return;
      event.preventDefault();
    }
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  });

  const length_in = readLength(typed, lengths.notation) ?? NaN;
  const reading = length_in >= 0 ? `${lengths.text(length_in)} · ${lengths.otherwise(length_in)}` : "Not a length";
  return html`
    <output class="figure" aria-label="Estimate">
      ${typed ? html`<b>${typed}</b><small>${reading}</small>` : html`<small>${hint}</small>`}
    </output>
    <${Keypad} layout=${lengths.notation === "metric" ? "metric" : "imperial"} onEdit=${onType} />
  `;
}
