// Names the camera in use, and leads to the set-up step that changes it.

import { useFetched } from "../../lib/fetching.js";
import { html } from "../../lib/ui.js";

/** @param {{edition: string}} props The chart's, which changes with the camera. */
export function CameraLink({ edition }) {
  const camera = useFetched("/camera", edition);
  if (!camera || camera.fixed) return null;
  if (!camera.chosen) {
    return html`<p>Foretop has no camera yet. <a href="/setup#camera">Choose a webcam, a phone’s stream or photographs</a>.</p>`;
  }
  return html`<p class="aside">In use: <bdi>${camera.name}</bdi>. <a href="/setup#camera">Change the camera</a></p>`;
}
