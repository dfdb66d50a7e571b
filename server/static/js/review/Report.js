// Shows the battle report, with a button to watch each part of it.

import { html, useEffect, useState } from "../lib/ui.js";

/** @import {Source} from "./ReviewPage.js" */

/**
 * @typedef {{heading: string, level: number, paragraphs: string[], note: string, chart: string | null,
 *   table: {headings: string[], rows: string[][]} | null, beat: number | null}} Section
 * @typedef {{report: {sections: Section[], credit: string}, charts: Record<string, string>}} Illustrated
 */

/** @param {{source: Source, onWatch: (beat: number) => void}} props */
export function Report({ source, onWatch }) {
  const [whole, setWhole] = useState(/** @type {Illustrated | undefined} */ (undefined));
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    if (!trouble) source.report().then(setWhole, (refusal) => setTrouble(refusal.message));
  }, [source, trouble]);
  if (!whole) {
    return html`<div class="paper">
      <p role="status">${trouble || "Writing the report…"}</p>
      ${trouble && html`<button class="secondary" onClick=${() => setTrouble("")}>Try again</button>`}
    </div>`;
  }
  return html`<article class="report">
    ${whole.report.sections.map(
      ({ heading, level, paragraphs, table, note, chart, beat }) => html`
        <div class="heading">
          ${level === 2 ? html`<h2>${heading}</h2>` : html`<h3>${heading}</h3>`}
          ${beat !== null && html`<button onClick=${() => onWatch(beat)} aria-label="Watch: ${heading}">Watch</button>`}
        </div>
        ${paragraphs.map((text) => html`<p>${text}</p>`)}
        ${
          table &&
          html`<div class="scrolls" tabindex="0" role="group" aria-label=${heading}><table>
            <thead><tr>${table.headings.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
            <tbody>${table.rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
          </table></div>`
        }
        ${note && html`<p class="aside">${note}</p>`}
        ${chart && html`<img src=${whole.charts[chart]} alt="A chart: ${heading}" />`}`,
    )}
    <p class="aside">${whole.report.credit}</p>
  </article>`;
}
