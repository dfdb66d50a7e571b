// The status sheet: the camera, the calibration, what cannot be seen, and recordings.

import { age } from "../format.js";
import { classes, html } from "../ui.js";
import { useAction } from "./buttons.js";
import { Recordings } from "./Recordings.js";

/** @import {Piece, State} from "../types.js" */

const FOOTINGS = {
  steady: "The anchors are where the calibration expects them.",
  unchecked: "No anchor is in view, so a knock might go unnoticed. Uncover a few.",
  lost: "The camera has moved, and nothing is measured until it sees the anchors again.",
};

/** @param {{state: State, pieces: Piece[], lostS: number, audible: boolean, wakeful: boolean}} props */
export function Lookout({ state, pieces, lostS, audible, wakeful }) {
  const { camera, calibration, duplicates } = state;
  const [act, refusal] = useAction();
  const hidden = pieces.filter(({ at }) => at?.state === "hidden" && at.stale);
  const twice = pieces.filter((piece) => duplicates.includes(piece.tag));
  const seeing = !lostS && camera.condition === "watching";
  const figure = (/** @type {unknown} */ value, /** @type {string} */ label, /** @type {unknown} */ amiss) =>
    html`<p class=${classes("gauge", { amiss })}><b>${value}</b>${label}</p>`;
  const flowing = !lostS && camera.frames_per_second > 0;
  return html`<div class="lookout">
    <div class="gauges">
      ${figure(flowing ? Math.round(camera.frames_per_second) : "–", "frames a second", !flowing)}
      ${figure(flowing && calibration ? `${calibration.anchors_seen}/${calibration.anchors}` : "–", state.cameras.length ? "views of anchors" : "anchors seen", calibration?.footing !== "steady")}
      ${figure(calibration?.knocks ?? 0, calibration?.knocks === 1 ? "knock corrected" : "knocks corrected", false)}
    </div>
    <p class="aside">
      ${lostS ? "There is no contact with Foretop." : (camera.message ?? FOOTINGS[calibration?.footing])}
      ${calibration?.kicked.length > 0 && ` Kicked, and now used where they lie: ${calibration.kicked.join(", ")}.`}
    </p>
    ${state.cameras.length > 0 && html`<h3>Cameras</h3>`}
    ${state.cameras.map(
      ({ id, name, surveyed, fault, frames_per_second, late, malformed }) => html`<div class="entry" key=${id}>
        <span>
          <bdi>${name}</bdi>
          <small>${fault ?? (surveyed ? `${frames_per_second} frames a second` : "Not in this hall’s survey")}${late + malformed > 0 && ` · dropped ${late} late, ${malformed} malformed`}</small>
        </span>
      </div>`,
    )}
    ${
      seeing &&
      html`<h3>Out of sight</h3>
      ${!hidden.length && html`<p class="aside">Every piece on the floor is in view.</p>`}
      ${hidden.map(
        ({ tag, name, at }) => html`<div class="entry" key=${tag}>
          <span><bdi>${name}</bdi><small>hidden for ${age(at.age_s)}</small></span>
          <button class="secondary" onClick=${() => act("DELETE", `/pieces/${tag}`)}>It has left the floor</button>
        </div>`,
      )}`
    }
    ${refusal}
    ${twice.length > 0 && html`<h3>On the floor twice</h3>`}
    ${twice.map(({ tag, name }) => html`<p><bdi>${name}</bdi>: take away the spare tag ${tag}.</p>`)}
    <h3>This device</h3>
    <p class="aside">
      ${audible ? "Alerts ring a bell." : "Alerts are silent."}
      ${wakeful ? " The screen is being kept on." : " The screen may sleep; alerts will be waiting when it wakes."}
    </p>
    ${!state.cameras.some((each) => each.surveyed) && html`<${Recordings} progress=${state.recording} />`}
  </div>`;
}
