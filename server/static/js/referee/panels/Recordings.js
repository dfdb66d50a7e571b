// Recording a stretch of play, so that a wrong call can be replayed.

import { get } from "../../lib/api.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { IconButton, useAction } from "../../lib/buttons.js";
import { Icon } from "../../lib/icons.js";

/** @import {Recording, RecordingStatus} from "../../lib/types.js" */

const size = (/** @type {number} */ bytes) =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

/** @param {{progress: RecordingStatus | null}} props */
export function Recordings({ progress }) {
  const [listed, setListed] = useState(undefined);
  const [act, refusal] = useAction();
  const running = Boolean(progress?.running);
  const refresh = () => get("/recordings").then(setListed, () => {});
  useEffect(() => void refresh(), [running]);
  const remove = (/** @type {string} */ path) => act("DELETE", path).then(refresh);
  return html`
    <h3>Recordings</h3>
    ${listed?.recordings.map((recording) => html`<${Entry} key=${recording.name} ...${recording} onDelete=${remove} />`)}
    <p class="aside">
      To report a wrong call, record while the move is made again. ${listed && `${size(listed.free_bytes)} free.`}
    </p>
    ${progress?.trouble && html`<p class="warning" role="status">${progress.trouble}</p>`}
    ${refusal}
    <button class=${running ? "primary" : "secondary"} onClick=${() => act("PUT", "/recorder", { running: !running })}>
      ${running ? `Stop recording · ${Math.floor(progress.elapsed_s)} of ${progress.limit_s} s` : "Record up to a minute"}
    </button>
  `;
}

/** @param {Recording & {onDelete: (path: string) => void}} props */
function Entry({ name, duration_s, frames, skipped, calls, size_bytes, trouble, onDelete }) {
  const [deleting, setDeleting] = useState(false);
  const path = `/recordings/${encodeURIComponent(name)}`;
  const facts = [`${Math.round(duration_s)} s`, `${calls} ${calls === 1 ? "call" : "calls"}`, size(size_bytes)];
  if (skipped) facts.push(`${frames} of ${frames + skipped} frames`);
  return html`<div class="entry">
    <span><bdi>${name}</bdi><small>${trouble ?? facts.join(" · ")}</small></span>
    ${
      deleting
        ? html`<button class="secondary" onClick=${() => onDelete(path)}>Delete for good</button>
          <${IconButton} icon="close" label="Keep it" onClick=${() => setDeleting(false)} />`
        : html`<a class="round" href="/api${path}" download aria-label="Download" title="Download"><${Icon} name="download" /></a>
          <${IconButton} icon="bin" label="Delete" onClick=${() => setDeleting(true)} />`
    }
  </div>`;
}
