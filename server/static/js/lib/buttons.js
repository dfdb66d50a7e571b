// Draws toolbar and icon buttons, and guards against a tap that was meant for something else.

import { html, useEffect, useState } from "./ui.js";
import { GUARD_MS, guardLastTap } from "./doubleTaps.js";
import { Icon } from "./icons.js";

/** Tells whether any work that was given to `hold` is under way, or ended only a moment ago. */
export function useBusy() {
  const [holds, setHolds] = useState(0);
  /** @template T @param {() => T} work */
  async function hold(work) {
    setHolds((count) => count + 1);
    try {
      return await work();
    } finally {
      setTimeout(() => setHolds((count) => count - 1), GUARD_MS);
    }
  }
  return { busy: holds > 0, hold };
}

/** Returns false for a moment at first, since a tap then was meant for whatever was here before. */
export function useSettled() {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), GUARD_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}

/**
 * A button on the toolbar.
 * @param {{icon: string, label: string, pressed?: boolean, count?: number, disabled?: boolean, onClick: () => void}} props
 */
export function Tool({ icon, label, pressed, count = 0, disabled, onClick }) {
  return html`<button class="tool tool-${icon}" aria-pressed=${pressed} disabled=${disabled} onClick=${onClick}>
    <${Icon} name=${icon} />${label}${count > 0 && html`<b class="count">${count}</b>`}
  </button>`;
}

/**
 * A button that shows only its icon.
 * @param {{icon: string, label: string, turned?: boolean, onClick: () => void}} props
 */
export function IconButton({ icon, label, turned, onClick }) {
  return html`<button type="button" class=${turned ? "round form-turned" : "round"} aria-label=${label} title=${label}
    onClick=${onClick}><${Icon} name=${icon} /></button>`;
}

/**
 * A bin, which turns into the button that deletes.
 * @param {{label: string, confirm: string, look?: string, onDelete: () => void}} props
 */
export function DeleteButton({ label, confirm, look = "secondary", onDelete }) {
  const [sure, setSure] = useState(false);
  if (sure) return html`<button class=${look} onClick=${onDelete}>${confirm}</button>`;
  function arm() {
    guardLastTap();
    setSure(true);
  }
  return html`<${IconButton} icon="bin" label=${label} onClick=${arm} />`;
}
