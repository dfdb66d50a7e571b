// Shows the range, large enough to read at arm's length.

import { age, angleError, bearing, relativeBearing } from "../../lib/format.js";
import { doing, keptFor } from "../../lib/pieces.js";
import { classes, html } from "../../lib/ui.js";
import { IconButton } from "../../lib/buttons.js";
import { Badge, Icon } from "../../lib/icons.js";

/** @param {api.Measuring & {demo: boolean, onSelect: (selection: api.Selection) => void}} props */
export function RangeReadout({ from, to, ranges, lengths, demo, onSelect }) {
  if (!from) {
    const hint = demo ? "Or drag one, and watch the camera find it." : "The firer first, then her target.";
    return html`<section class="readout" aria-label="Range">
      <${Prompt} title="Tap two ships" hint=${hint} />
    </section>`;
  }
  const range = to && ranges.get(to.tag);
  const swap = () => onSelect({ from: to?.tag, to: from.tag });
  const stale = [from, to].filter((piece) => piece?.at.stale);
  const moving = !stale.length && [from, to].find((piece) => piece?.at.state === "moving");
  return html`
    <section class=${classes("readout", { stale: stale.length || moving })} aria-label="Range">
      <div class="pair">
        <${Name} piece=${from} /><${Icon} name="arrow" />${to && html`<${Name} piece=${to} />`}
        <span class="buttons">
          ${to && html`<${IconButton} icon="swap" label="Swap ships" onClick=${swap} />`}
          <${IconButton} icon="close" label="Clear" onClick=${() => onSelect({})} />
        </span>
      </div>
      ${
        !to &&
        html`<${Prompt} title="Now tap the target"
        hint="Heading ${bearing(from.at.heading)}.${demo ? " Drag the knob ahead of her to turn." : ""}" />`
      }
      ${to && !range && html`<p class="prompt">Measuring…</p>`}
      ${range && html`<${Figures} range=${range} lengths=${lengths} />`}
      ${!stale.length && [from, to].map((piece) => piece?.at.kept && html`<p class="aside"><bdi>${piece.name}</bdi> was ${keptFor(piece.at)}.</p>`)}
      ${stale.length > 0 && html`<${StaleWarning} pieces=${stale} />`}
      ${
        moving &&
        html`<p class="warning" role="status"><${Icon} name="warning" />
          <span><b><bdi>${moving.name}</bdi> is ${doing(moving.at)}.</b> Wait until she rests.</span></p>`
      }
    </section>
  `;
}

/** @param {{title: string, hint: string}} props */
function Prompt({ title, hint }) {
  return html`<p class="prompt"><b>${title}</b>${hint}</p>`;
}

/** @param {{piece: api.PlacedPiece}} props */
function Name({ piece }) {
  return html`<span class="name"><${Badge} livery=${piece.livery} /><bdi>${piece.name}</bdi></span>`;
}

/** @param {{range: api.Range, lengths: api.Ruler}} props */
function Figures({ range, lengths }) {
  const relative = relativeBearing(range.relative_bearing);
  return html`
    <div class="figures">
      <p class="range" role="img" aria-label=${lengths.text(range.range)}>
        ${lengths.terms(range.range).map(
          ({ figure, fraction, unit }) =>
            html`<span>
              ${figure}
              ${fraction && html`<span class="fraction">${fraction.map((part) => html`<span>${part}</span>`)}</span>`}
              <span class=${classes("unit", { word: unit.length > 1 })}>${unit}</span>
            </span>`,
        )}
      </p>
      <p class="error"><b>${lengths.otherwise(range.range)}</b> ${lengths.error(range.sigma)}</p>
      <p class="angle true">
        <b>${bearing(range.bearing)}</b><span>bearing<small>${range.bearing_sigma >= 0 && angleError(range.bearing_sigma)}</small></span>
      </p>
      <p class="angle relative">
        <b>${relative.angle}</b><span>${relative.hand}<small>${range.bearing_sigma >= 0 && angleError(range.relative_bearing_sigma)}</small></span>
      </p>
    </div>
  `;
}

/** @param {{pieces: api.PlacedPiece[]}} props */
function StaleWarning({ pieces }) {
  const oldest = Math.max(...pieces.map((piece) => piece.at.age_s ?? 0)) || null;
  return html`<p class="warning" role="status">
    <${Icon} name="warning" />
    <span>
      <b>${pieces.length > 1 ? "Both" : html`<bdi>${pieces[0].name}</bdi>`} unseen for ${age(oldest)}.</b>
      ${pieces.length > 1 ? " Last known places." : " Last known place."}
    </span>
  </p>`;
}
