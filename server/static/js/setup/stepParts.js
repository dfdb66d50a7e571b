// Draws the headings, footers and lists that the set-up steps share.

import { DeleteButton } from "../lib/buttons.js";
import { LinkRow, Problem } from "../lib/fields.js";
import { dayAndTime } from "../lib/format.js";
import { Icon } from "../lib/icons.js";
import { html } from "../lib/ui.js";

/** @param {{title: string, children: unknown}} props The children say in a sentence what the step is for. */
export function Heading({ title, children }) {
  return html`<hgroup class="setup-heading"><h2>${title}</h2><p>${children}</p></hgroup>`;
}

/** Stays at the foot of the screen, where the thumb is. @param {{problem?: string, children: unknown}} props */
export function Footer({ problem, children }) {
  return html`<footer class="setup-footer"><${Problem} text=${problem} />${children}</footer>`;
}

/** @param {{children: unknown}} props */
export function Success({ children }) {
  return html`<p class="setup-good" role="status"><${Icon} name="tick" /><span>${children}</span></p>`;
}

/** Stands in for a step that would use the old fleet. */
export function UnusedChanges() {
  return html`
    <${Problem} text="You have changed the fleet, and the changes are not in use yet. This step would use the old fleet." />
    <${Footer}><a class="primary" href="#fleet">Use them or discard them</a><//>
  `;
}

/** @param {{tiles: [string, string, string][]}} props Each has a title, a figure and a note. */
export function Tiles({ tiles }) {
  return html`<dl class="setup-tiles">
    ${tiles.map(([title, figure, note]) => html`<div class="setup-panel"><dt>${title}</dt><dd><b>${figure}</b><small>${note}</small></dd></div>`)}
  </dl>`;
}

/** @param {{list: api.SavedList, busy?: boolean, onOpen: (saved: api.Saved) => void, onForget: (key: string) => void}} props */
export function SavedList({ list: { saved, earlier }, busy, onOpen, onForget }) {
  return html`<div class="form-list">
    ${saved.map(
      (each) => html`<div class="setup-saved" key=${each.key}>
        <${LinkRow} title=${each.name} note=${each.summary} disabled=${busy} onClick=${() => onOpen(each)} />
        <${DeleteButton} label="Delete ${each.name}" confirm="Delete" onDelete=${() => onForget(each.key)} />
      </div>`,
    )}
    ${
      earlier.length > 0 &&
      html`<details>
        <summary><span>Earlier versions<small>${earlier.length} that you replaced or deleted</small></span></summary>
        ${earlier.map(
          (
            each,
          ) => html`<${LinkRow} key=${each.key} title=${each.name} note="${dayAndTime(each.saved_s)} · ${each.summary}"
            disabled=${busy} onClick=${() => onOpen(each)} />`,
        )}
      </details>`
    }
  </div>`;
}
