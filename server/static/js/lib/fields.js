// Draws the controls that forms are made of. They take their looks from an ancestor of class "forms".

import { INCHES } from "./format.js";
import { html, useState } from "./ui.js";
import { Icon } from "./icons.js";

/** @param {{text?: string | null}} props */
export function Problem({ text }) {
  return text ? html`<p class="warning" role="alert"><${Icon} name="warning" />${text}</p>` : null;
}

/** A row that leads somewhere. @param {{title: string, note: string, icon?: string, disabled?: boolean, onClick: () => void}} props */
export function LinkRow({ title, note, icon = "arrow", disabled, onClick }) {
  return html`<button type="button" class="form-door" disabled=${disabled} onClick=${onClick}>
    <span><b>${title}</b><small>${note}</small></span><${Icon} name=${icon} />
  </button>`;
}

/** @param {{legend: string, options: Record<string, string>, chosen: string, onChange: (value: string) => void}} props */
export function Options({ legend, options, chosen, onChange }) {
  return html`<fieldset class="choice">
    <legend>${legend}</legend>
    ${Object.entries(options).map(
      ([value, label]) => html`<label>
        <input type="radio" name=${legend} checked=${value === chosen} onChange=${() => onChange(value)} />
        <span>${label}</span>
      </label>`,
    )}
  </fieldset>`;
}

/** @param {{options: Record<string, string>, chosen: string | number, onChange: (value: string) => void}} props The rest are the select's. */
export function Select({ options, chosen, onChange, ...rest }) {
  return html`<select ...${rest} onChange=${(/** @type {api.FieldEvent} */ event) => onChange(event.target.value)}>
    ${Object.entries(options).map(([value, label]) => html`<option value=${value} selected=${value === String(chosen)}>${label}</option>`)}
  </select>`;
}

/** @param {{checked: boolean, onChange: (checked: boolean) => void, children: unknown}} props */
export function Checkbox({ checked, onChange, children }) {
  return html`<label class="form-tick">
    <input type="checkbox" checked=${checked} onChange=${(/** @type {api.FieldEvent} */ event) => onChange(event.target.checked)} />
    <span>${children}</span>
  </label>`;
}

/** @param {{label: string, note?: string, children: unknown}} props */
export function Field({ label, note, children }) {
  return html`<label class="form-field"><span>${label}</span>${children}${note && html`<small>${note}</small>`}</label>`;
}

/**
 * It shows what was typed until it loses the focus, so that tidying never fights the typist.
 * @param {{value?: string | number, onText: (text: string) => void}} props
 */
function Typed({ value, onText, ...rest }) {
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  return html`<input autocomplete="off" ...${rest} value=${typed ?? value ?? ""} onBlur=${() => setTyped(undefined)}
    onInput=${(/** @type {api.FieldEvent} */ event) => {
      setTyped(event.target.value);
      onText(event.target.value);
    }} />`;
}

/** @param {{value?: string, onChange: (text: string) => void}} props The rest are the input's. */
export function Text({ onChange, ...rest }) {
  return html`<${Typed} type="text" maxlength="80" ...${rest} onText=${onChange} />`;
}

/** @param {{value?: number, onChange: (value: number | undefined) => void}} props Undefined is an empty box. */
export function NumberInput({ onChange, ...rest }) {
  return html`<${Typed} type="number" ...${rest} onText=${(text) => onChange(text === "" ? undefined : Number(text))} />`;
}

/** Inches, shown in some unit. @param {{label: string, unit: string, inches: number, least?: number, onChange: (inches: number) => void}} props */
export function Length({ label, unit, inches, least = -12000, onChange }) {
  const shown = (/** @type {number} */ length) => Number((length / INCHES[unit]).toFixed(2));
  const typed = (value = NaN) => {
    const length = value * INCHES[unit];
    if (length >= least && length <= 12000) onChange(length);
  };
  return html`<${Field} label="${label} (${unit})">
    <${NumberInput} step="any" required value=${shown(inches)} onChange=${typed} />
  <//>`;
}

/** @type {(onFile: (file: File) => void) => (event: api.FieldEvent) => void} */
const giving =
  (onFile) =>
  ({ target }) => {
    if (target.files?.[0]) onFile(target.files[0]);
    target.value = "";
  };

/** A button that asks for a file. @param {{accept?: string, disabled?: boolean, onFile: (file: File) => void, children: unknown}} props */
export function Upload({ accept, disabled, onFile, children }) {
  return html`<label class="secondary form-upload">
    <${Icon} name="upload" />${children}<input type="file" accept=${accept} disabled=${disabled} onChange=${giving(onFile)} />
  </label>`;
}

/**
 * A button that opens a phone's own camera, and one that asks for a picture taken earlier.
 * @param {{label?: string, look?: string, busy?: boolean, onFile: (file: File) => void}} props
 */
export function TakePicture({ label = "Take a picture", look = "primary", busy, onFile }) {
  const input = { type: "file", accept: "image/*,.heic,.heif", disabled: busy, onChange: giving(onFile) };
  return html`<div class="form-camera">
    <label class="${look} form-upload">
      <${Icon} name="picture" />${busy ? "Reading the picture…" : label}<input ...${input} accept="image/*" capture="environment" />
    </label>
    <label class="secondary form-upload" title="Choose a picture">
      <${Icon} name="upload" /><input ...${input} aria-label="Choose a picture" />
    </label>
  </div>`;
}

/** Offers the choices that every device has. @param {api.Preferring & {lengths: api.Ruler}} props */
export function DisplayOptions({ lengths, preferences, prefer }) {
  return html`
    <${Options} legend="Lengths" options=${{ feet: "Feet and inches", inches: "Inches", metric: "Metric" }}
      chosen=${lengths.notation} onChange=${(/** @type {api.Notation} */ notation) => prefer({ notation })} />
    <${Options} legend="Colours" options=${{ auto: "As this device", light: "Light", dark: "Dark" }}
      chosen=${preferences.theme} onChange=${(/** @type {api.Preferences["theme"]} */ theme) => prefer({ theme })} />
  `;
}
