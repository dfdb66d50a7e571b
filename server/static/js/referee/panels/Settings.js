import { send, session } from "../../lib/api.js";
import { html, useState } from "../../lib/ui.js";
import { Invitation } from "./Invitation.js";
import { Sheet } from "../../lib/Sheet.js";

/** @import {Ruler} from "../../lib/format.js" */
/** @import {Preferences} from "../../lib/preferences.js" */
/** @import {Floor} from "../../lib/types.js" */

/**
 * @param {object} props
 * @param {Floor} props.floor
 * @param {Ruler} props.lengths
 * @param {Preferences} props.preferences
 * @param {(changes: Partial<Preferences>) => void} props.prefer
 * @param {() => void} props.onClose
 */
export function Settings({ floor, lengths, preferences, prefer, onClose }) {
  const [inviting, setInviting] = useState(false);
  if (inviting) return html`<${Sheet} title="Sign in a phone" onClose=${onClose}><${Invitation} /><//>`;
  return html`
    <${Sheet} title="Settings" onClose=${onClose}>
      <div class="settings">
        <${Choice} legend="Lengths" name="notation" chosen=${lengths.notation} prefer=${prefer}
          options=${{ feet: "Feet and inches", inches: "Inches", metric: "Metric" }} />
        <${Choice} legend="Colours" name="theme" chosen=${preferences.theme} prefer=${prefer}
          options=${{ auto: "As this device", light: "Light", dark: "Dark" }} />
        <${Choice} legend="Alerts" name="bell" chosen=${preferences.bell} prefer=${prefer}
          options=${{ on: "Ring a bell", off: "Silent" }} />
        <${Choice} legend="Screen" name="screen" chosen=${preferences.screen} prefer=${prefer}
          options=${{ awake: "Keep it on", sleep: "Let it sleep" }} />
        ${
          floor.expected_error !== undefined &&
          html`<p class="aside">
          On this floor a typical range is good to ${lengths.error(floor.expected_error)}. Two ranges in three fall
          within their ± figure, and nineteen in twenty within twice that.
        </p>`
        }
        <button class="primary" onClick=${() => setInviting(true)}>Sign in a phone</button>
        <a class="secondary" href="/setup#checkup">Set-up, check-up and shutting down</a>
        <${SignOut} />
      </div>
    <//>
  `;
}

/** @param {{legend: string, name: string, chosen: string, options: object, prefer: (changes: object) => void}} props */
function Choice({ legend, name, chosen, options, prefer }) {
  return html`<fieldset class="choice">
    <legend>${legend}</legend>
    ${Object.entries(options).map(
      ([value, label]) =>
        html`<label>
          <input type="radio" name=${name} checked=${value === chosen} onChange=${() => prefer({ [name]: value })} />
          <span>${label}</span>
        </label>`,
    )}
  </fieldset>`;
}

export function SignOut() {
  const [problem, setProblem] = useState("");
  const signOut = () =>
    send("DELETE", "/session").then(
      () => session.dispatchEvent(new Event("signed-out")),
      (refusal) => setProblem(refusal.message),
    );
  return html`
    <button class="secondary" onClick=${signOut}>Sign out</button>
    ${problem && html`<p class="warning" role="alert">${problem}</p>`}
  `;
}
