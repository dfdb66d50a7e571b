// Shows a dialog that rises from the foot of a phone, where the thumb is.

import { freshId } from "./api.js";
import { html, useLayoutEffect, useRef, useState } from "./ui.js";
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

/** Lets a request stop to ask something. `dialog` is to be drawn, and `consult` resolves to its reply, if any. */
export function useDialog() {
  const [dialog, setDialog] = useState(/** @type {import("preact").ComponentChild} */ (undefined));
  /** @type {<P, T>(Dialog: (props: P & {reply: (reply?: T) => void}) => unknown, props: P) => Promise<T | undefined>} */
  const consult = (Dialog, props) =>
    new Promise((reply) => setDialog(html`<${Dialog} key=${freshId()} ...${props} reply=${reply} />`)).finally(() =>
      setDialog(undefined),
    );
  return { dialog, consult };
}
