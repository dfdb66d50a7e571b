import { html } from "../ui.js";
import { Icon } from "./icons.js";

/**
 * A button on the toolbar.
 * @param {{icon: string, label: string, pressed?: boolean, onClick: () => void}} props
 */
export function Tool({ icon, label, pressed, onClick }) {
  return html`<button class="tool tool-${icon}" aria-pressed=${pressed} onClick=${onClick}>
    <${Icon} name=${icon} />${label}
  </button>`;
}

/**
 * A button that shows only its icon.
 * @param {{icon: string, label: string, onClick: () => void}} props
 */
export function Round({ icon, label, onClick }) {
  return html`<button class="round" aria-label=${label} title=${label} onClick=${onClick}>
    <${Icon} name=${icon} />
  </button>`;
}
