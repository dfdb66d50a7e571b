// Lists every ruling of a battle, to be searched when an argument starts.

import { isHit } from "./timeline.js";
import { Icon } from "../lib/icons.js";
import { html, useState } from "../lib/ui.js";
import { STANDINGS } from "./Evidence.js";

const PAGE = 200;
/** @type {Record<string, (ruling: api.Evidence) => unknown>} */
const FILTERS = {
  All: () => true,
  Hits: ({ facts }) => facts.some((fact) => isHit(fact) || ("hits" in fact && fact.hits.length)),
  Torpedoes: ({ kind, facts }) => kind === "call" || facts.some((fact) => fact.fact === "torpedo_run"),
  "Close calls": ({ kind, margin_in, sigma_in }) =>
    kind === "question" || (margin_in !== null && Math.abs(margin_in) < Math.max(3 * (sigma_in ?? 0), 0.25)),
  Changed: ({ amendments, concerns, first_text, standing }) =>
    amendments.length || concerns.length || first_text || standing !== "stands",
};

/** @param {import("./ReviewPage.js").TabProps} props */
export function Rulings({ review, onEvidence }) {
  const [filter, setFilter] = useState("All");
  const [words, setWords] = useState("");
  const [most, setMost] = useState(PAGE);
  const sought = words.toLowerCase().split(/\s+/);
  const found = review.evidence.filter(
    (each) => FILTERS[filter](each) && sought.every((word) => each.text.toLowerCase().includes(word)),
  );
  return html`<div class="paper">
    <input type="search" aria-label="Search" placeholder="Search, as for a ship's name" value=${words} onInput=${(/** @type {api.FieldEvent} */ event) => setWords(event.target.value)} />
    <div class="chips">${Object.keys(FILTERS).map((name) => html`<button aria-pressed=${name === filter} onClick=${() => setFilter(name)}>${name}</button>`)}</div>
    ${found.length === 0 && html`<p class="aside">There are none.</p>`}
    <div class="rows panel">
      ${found.slice(0, most).map(
        ({ entry, turn, text, standing, pictured }) => html`<button key=${entry} onClick=${() => onEvidence(entry)}>
          <small class="when">Turn ${turn}</small>
          <span>${STANDINGS[standing] && html`<b class="struck">${STANDINGS[standing]}</b> `}${text}</span>
          ${pictured && html`<${Icon} name="picture" />`}
        </button>`,
      )}
    </div>
    ${found.length > most && html`<button class="secondary" onClick=${() => setMost(most + PAGE)}>${found.length - most} more</button>`}
  </div>`;
}
