// Records a stretch of play, so that a wrong call can be replayed, and lists the recordings.

import { useWork } from "../../lib/fetching.js";
import { Problem } from "../../lib/fields.js";
import { get, send } from "../../lib/api.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { IconButton } from "../../lib/buttons.js";
import { Icon } from "../../lib/icons.js";

const size = (/** @type {number} */ bytes) =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

/** @param {{progress: api.RecordingStatus | null}} props */
export function Recordings({ progress }) {
  const [listed, setListed] = useState(/** @type {api.Recordings | undefined} */ (undefined));
  const { run, problem } = useWork();
  const running = Boolean(progress?.running);
  const refresh = () => get("/recordings").then(setListed, () => {});
  useEffect(() => void refresh(), [running]);
  const remove = (/** @type {string} */ path) => run(() => send("DELETE", path)).then(refresh);
  return html`
    <h3>Recordings</h3>
    ${listed?.recordings.map((recording) => html`<${Entry} key=${recording.name} ...${recording} onDelete=${remove} />`)}
    <p class="aside">
      To report a wrong call, record while the move is made again. ${listed && `${size(listed.free_bytes)} free.`}
    </p>
    ${progress?.trouble && html`<p class="warning" role="status">${progress.trouble}</p>`}
    <${Problem} text=${problem} />
    <button class=${running ? "primary" : "secondary"} onClick=${() => run(() => send("PUT", "/recorder", { running: !running }))}>
      ${progress?.running ? `Stop recording · ${Math.floor(progress.elapsed_s)} of ${progress.limit_s} s` : "Record up to a minute"}
    </button>
  `;
}

/** @param {api.Recording & {onDelete: (path: string) => void}} props */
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
        : html`<a class="round" href="/api${path}" aria-label="Download" title="Download"><${Icon} name="download" /></a>
          <${IconButton} icon="bin" label="Delete" onClick=${() => setDeleting(true)} />`
    }
  </div>`;
}
