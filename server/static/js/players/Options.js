import { html } from "../ui.js";

/**
 * A row of radio buttons.
 * @param {{legend: string, options: Record<string, string>, chosen: string, onChoose: (value: string) => void}} props
 */
export function Options({ legend, options, chosen, onChoose }) {
  const option = (/** @type {string} */ value) => html`<label key=${value}>
    <input type="radio" name=${legend} checked=${value === chosen} onChange=${() => onChoose(value)} />
    <span>${options[value]}</span>
  </label>`;
  return html`<fieldset class="choice"><legend>${legend}</legend>${Object.keys(options).map(option)}</fieldset>`;
}
