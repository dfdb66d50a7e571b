// Measures the mast of each ship that is stood on a far anchor. Results stay after it is taken off.

import { get } from "../../lib/api.js";
import { useRepeated } from "../../lib/fetching.js";
import { INCHES, bare, ruler } from "../../lib/format.js";
import { readLength } from "../../lib/lengths.js";
import { Problem } from "../../lib/fields.js";
import { Icon } from "../../lib/icons.js";
import { Sheet } from "../../lib/Sheet.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { changed } from "./draft.js";

/** @param {import("./draft.js").Editing & {notation: api.Notation}} props */
export function MastSheet({ draft, change, notation, onClose }) {
  const { answer, problem } = useRepeated(() => get("/setup/masts", { slow: true }));
  const [masts, setMasts] = useState(/** @type {Record<string, api.Mast>} */ ({}));
  useEffect(
    () => answer && setMasts({ ...masts, ...Object.fromEntries(answer.masts.map((mast) => [mast.tag, mast])) }),
    [answer],
  );
  const lengths = ruler("in", notation);
  const typed_in = (/** @type {string} */ text) =>
    /^[\d.]+$/.test(text)
      ? Number(text) * INCHES[draft.units]
      : readLength(text, draft.units === "in" ? "inches" : "metric");
  const best = answer?.anchors.slice(0, 4).sort((a, b) => a - b);

  return html`<${Sheet} title="Check masts" onClose=${onClose}>
    <div class="setup-body">
      <p>
        A mast that is an inch out can put its ship an inch out. Stand a ship on an anchor far from the camera, with its
        mast in line with the four edge ticks.
      </p>
      <${Problem} text=${problem || (best?.length === 0 && "No anchor is far enough from under the camera. Measure the masts with a ruler.")} />
      ${best && best.length > 0 && html`<p>The best anchors are <b>${best.join(", ")}</b>. Several ships may stand at once.</p>`}
      <div class="form-list masts">
        ${draft.rows.map((row, index) => {
          const mast = masts[row.tag];
          if (!mast) return null;
          const listed = typed_in(row.tag_height) ?? NaN;
          const agrees = Math.abs(listed - mast.height_in) <= 2.5 * mast.sigma_in;
          return html`<div>
            <span>
              <b>${row.name}</b>
              <small>${lengths.fine(mast.height_in)} ${lengths.error(mast.sigma_in)} on anchor ${mast.anchor}. ${
                listed ? `Listed as ${lengths.fine(listed)}.` : ""
              }</small>
            </span>
            ${
              agrees
                ? html`<span class="mast-agrees"><${Icon} name="tick" />Agrees</span>`
                : html`<button class="primary" onClick=${() => change(changed(draft, index, { tag_height: bare(mast.height_in, draft.units) }))}>
                    Use ${lengths.fine(mast.height_in)}
                  </button>`
            }
          </div>`;
        })}
      </div>
      ${!problem && html`<small role="status">Watching the anchors…</small>`}
    </div>
  <//>`;
}
