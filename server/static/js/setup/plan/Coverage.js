// Draws the planned surface from above, with what each camera sees.

import { Checkbox } from "../../lib/fields.js";
import { html, useState } from "../../lib/ui.js";

const [WIDTH, MARGIN] = [600, 44];

/** @param {{plan: api.PlanView, lengths: api.Ruler}} props */
export function Coverage({ plan, lengths }) {
  const [wanted, setWanted] = useState(true);
  const several = wanted && plan.cameras.length > 1;
  const scale = Math.min((WIDTH - 2 * MARGIN) / plan.width, 300 / plan.depth);
  const [across, down] = [plan.width * scale, plan.depth * scale];
  const left = (WIDTH - across) / 2;
  const at = (/** @type {api.Point} */ [x, y]) => [left + x * scale, MARGIN + down - y * scale];
  const surface = { x: left, y: MARGIN, width: across, height: down };
  const cameras = several ? plan.cameras : [plan.single];
  const views = cameras.map((camera) => camera.view.map(at).join(" "));
  const side = Math.max(plan.anchor_size * scale, 7);
  return html`<figure class="setup-panel coverage">
    <svg viewBox="0 0 ${WIDTH} ${down + 2 * MARGIN}" role="img" aria-label="The surface from above, and the part that is seen">
      <pattern id="unseen" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M4 0v8" /></pattern>
      <clipPath id="surface"><rect ...${surface} /></clipPath>
      <rect class="unseen" ...${surface} />
      <g clip-path="url(#surface)">${views.map((points) => html`<polygon class="seen" points=${points} />`)}</g>
      ${views.map((points) => html`<polygon class="reach" points=${points} />`)}
      <rect class="edge" ...${surface} />
      ${(several ? plan.hall_anchors : plan.anchors).map(at).map(([x, y]) => html`<rect class="anchor" x=${x - side / 2} y=${y - side / 2} width=${side} height=${side} />`)}
      ${cameras.map((camera) => {
        const [x, y] = at([camera.x, camera.y]);
        return html`<g class="lens" transform="translate(${x} ${y})"><circle r="12" /><circle r="4.5" /></g>`;
      })}
      <text x=${WIDTH / 2} y=${MARGIN - 12}>${lengths.mark(plan.width)}</text>
      <text transform="translate(${left - 12} ${MARGIN + down / 2}) rotate(-90)">${lengths.mark(plan.depth)}</text>
    </svg>
    <figcaption>
      <small>The ring is the camera, and squares are anchors.${!several && plan.share_seen < 0.995 && " Hatching is out of sight."}
        ${several && ` From the south-west corner, along and across: ${cameras.map(({ x, y }) => `${lengths.text(x)} by ${lengths.signed(y)}`).join("; ")}.`}
      </small>
      ${plan.cameras.length > 1 && html`<${Checkbox} checked=${wanted} onChange=${setWanted}>Show ${plan.cameras.length} cameras<//>`}
    </figcaption>
  </figure>`;
}
