// Checks the choice of camera with a raised anchor, since a wrong one passes every check on the floor.

import { ask } from "../../lib/api.js";
import { Field, Problem, Text } from "../../lib/fields.js";
import { html, useState } from "../../lib/ui.js";

/** @param {import("./HallStep.js").Proposed & {onAgreed: () => void, onHeight: (height_in: number) => void}} props */
export function LensCheck({ proposal, scene, work, lengths, onAgreed, onHeight }) {
  const [height, setHeight] = useState("");
  const [found, setFound] = useState(/** @type {api.LensChecked | undefined} */ (undefined));
  const compare = (/** @type {Event} */ event) => {
    event.preventDefault();
    work.run(async () => {
      const answer = await ask("POST", "/setup/hall/lens-checks", { key: proposal.key, height });
      if (answer.agrees) onAgreed();
      else setFound(answer);
    });
  };
  const up = (/** @type {number} */ height_in) => lengths.text(Math.round(height_in));

  if (scene?.is_photo)
    return html`<${Problem} text="This photograph does not say which camera took it. Go back, and give the lens's taped height above the floor." />`;
  if (found)
    return html`
      <${Problem} text="Anchor ${found.anchor} shows that the lens is about ${up(found.height_in)} up. The camera that you chose would be ${up(proposal.height_in)} up, so this is another. Put the anchor back where it was, or take it away." />
      <button class="primary" disabled=${work.busy} onClick=${() => onHeight(found.height_in)}>Calibrate again, with this height</button>
    `;
  return html`<form class="setup-panel hall-check" onSubmit=${compare}>
    <p>
      <b>First check the camera.</b> It does not say which model it is. Lay one of the middle anchors flat on a chair or a
      box, in plain view. Or go back and give the lens's taped height.
    </p>
    <${Field} label="Anchor above the floor"><${Text} value=${height} onChange=${setHeight} /><//>
    <button class="primary" disabled=${work.busy || !height.trim()}>Check the camera</button>
  </form>`;
}
