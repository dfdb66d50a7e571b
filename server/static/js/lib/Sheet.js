// Shows a dialog that rises from the foot of a phone, where the thumb is.

import { html, useLayoutEffect, useRef } from "./ui.js";
import { IconButton, useSettled } from "./buttons.js";

/**
 * A `guarded` sheet is not closed by the second half of the double tap that opened it.
 * @param {{title: string, guarded?: boolean, onClose: () => void, children: unknown}} props
 */
export function Sheet({ title, guarded, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const settled = useSettled();
  const close = () => dialog.current?.close();
  return html`
    <dialog ref=${dialog} class="sheet" aria-label=${title} onClose=${onClose}
      onClick=${(/** @type {MouseEvent} */ event) => event.target === dialog.current && (settled || !guarded) && close()}>
      <header>
        <h2>${title}</h2>
        <${IconButton} icon="close" label="Close" onClick=${close} />
      </header>
      <div>${children}</div>
    </dialog>
  `;
}
