// Draws the headings, buttons and task lists that a game's panels share.

import { IconButton } from "./buttons.js";
import { html } from "./ui.js";

/** @param {{onClose: () => void, label?: string, children: unknown}} props */
export function Heading({ onClose, label = "Done", children }) {
  return html`<header class="heading"><h2>${children}</h2><${IconButton} icon="close" label=${label} onClick=${onClose} /></header>`;
}

/** @param {{label?: string, pressed?: boolean, strong?: boolean, disabled?: boolean, onClick: () => void, children: unknown}} props */
export function Pill({ label, pressed, strong, disabled, onClick, children }) {
  return html`<button type="button" class=${strong ? "pill strong" : "pill"} aria-label=${label} aria-pressed=${pressed}
    disabled=${disabled} onClick=${onClick}>${children}</button>`;
}

/** A titled part of the turn's business, which is left out while it has none. @param {{title: string, rows: unknown[]}} props */
export function TaskList({ title, rows }) {
  return rows.length > 0 && html`<section class="business" aria-label=${title}><h3>${title}</h3>${rows}</section>`;
}

/** @param {{text: string, note?: string, children?: unknown}} props */
export function Task({ text, note, children }) {
  return html`<div class="task"><p><bdi>${text}</bdi>${note && html`<small>${note}</small>`}</p>${children}</div>`;
}

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {string} [game] By default, the one being played. */
export const openReview = (game) => location.assign(game ? `/review?${new URLSearchParams({ game })}` : "/review");
