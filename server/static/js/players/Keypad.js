// Typing a length with one thumb. What has been typed is text such as 6′6½ or 198.5.

import { html, useEffect } from "../ui.js";

const FRACTIONS = { "¼": 0.25, "½": 0.5, "¾": 0.75 };
const FORMS = {
  imperial: /^(?:(\d{1,2})′)?(\d{0,3}(?:\.\d{0,2})?|\d{0,3}(?=[¼½¾]))([¼½¾])?$/,
  metric: /^()(\d{0,4}(?:\.\d?)?)$/,
};
const KEYS = { imperial: [..."123⌫456¼789½′0.¾"], metric: [..."123456789.0⌫"] };
const NAMES = { "⌫": "Delete", "′": "feet", ".": "point" };
const KEYBOARD = { Backspace: "⌫", "'": "′", f: "′", ",": "." };

/** @param {string} notation */
const systemOf = (notation) => (notation === "metric" ? "metric" : "imperial");

/** @param {string} typed @param {string} notation @returns {number} 0 if nothing has been typed. */
export function inchesOf(typed, notation) {
  const [, feet, figure, fraction] = FORMS[systemOf(notation)].exec(typed) ?? [];
  const length = 12 * Number(feet || 0) + (Number(figure) || 0) + (FRACTIONS[fraction] ?? 0);
  return notation === "metric" ? length / 2.54 : length;
}

/**
 * @param {object} props
 * @param {string} props.typed
 * @param {(change: (typed: string) => string) => void} props.onType
 * @param {import("../format.js").Ruler} props.lengths
 * @param {string} props.hint Shown until something is typed.
 * @param {() => void} props.onEnter
 */
export function Keypad({ typed, onType, lengths, hint, onEnter }) {
  const system = systemOf(lengths.notation);

  /** @param {string} key */
  const press = (key) =>
    onType((before) => {
      if (key === "⌫") return before.slice(0, -1);
      const after = (key in FRACTIONS ? before.replace(/[¼½¾]$|\.\d*$/, "") : before) + key;
      return FORMS[system].test(after) ? after : before;
    });

  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function listen(event) {
      const key = KEYBOARD[event.key] ?? event.key;
      if (event.ctrlKey || event.metaKey) return;
      if (KEYS[system].includes(key)) press(key);
      else if (key === "Enter" && typed) onEnter();
      else return;
      event.preventDefault();
    }
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  });

  const inches = inchesOf(typed, lengths.notation);
  const unit = system === "metric" ? " cm" : typed.endsWith("′") ? "" : "″";
  const otherwise = typed.includes("′") ? `${inches} in` : system === "metric" ? lengths.otherwise(inches) : inches >= 12 && `${Math.floor(inches / 12)}′ ${+(inches % 12).toFixed(2)}″`;
  return html`
    <output class="figure" aria-label="Estimate">
      ${typed ? html`<b>${typed.replace("′", "′ ")}${unit}</b><small>${otherwise}</small>` : html`<small>${hint}</small>`}
    </output>
    <div class="keys ${system}">
      ${KEYS[system].map((key) => html`<button key=${key} aria-label=${NAMES[key]} onClick=${() => press(key)}>${key === "′" ? "feet" : key}</button>`)}
    </div>
  `;
}
