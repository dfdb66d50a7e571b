import { html, useLayoutEffect, useRef } from "../ui.js";
import { Round } from "./buttons.js";

/**
 * A dialog that rises from the foot of a phone, where the thumb is.
 * @param {{title: string, onClose: () => void, children: unknown}} props
 */
export function Sheet({ title, onClose, children }) {
  const dialog = useRef(null);
  useLayoutEffect(() => dialog.current.showModal(), []);
  const close = () => dialog.current.close();
  return html`
    <dialog ref=${dialog} class="sheet" aria-label=${title} onClose=${onClose}
      onClick=${(/** @type {MouseEvent} */ event) => event.target === dialog.current && close()}>
      <header>
        <h2>${title}</h2>
        <${Round} icon="close" label="Close" onClick=${close} />
      </header>
      <div>${children}</div>
    </dialog>
  `;
}
