// Keeps the second half of a double tap from acting, on the same button or on whatever has taken its place.

export const GUARD_MS = 500;
const SAME_SPOT_PX = 32;

let last = { at: -Infinity, x: 0, y: 0, acted: false };
let touching = false;

/** Says that the latest tap has done something that a second one must not follow up. */
export function guardLastTap() {
  last.acted = true;
}

/** A mouse counts its own clicks, but a phone's browser may not. @param {MouseEvent} event */
const isSecond = ({ detail, clientX, clientY }) =>
  touching ? Math.hypot(clientX - last.x, clientY - last.y) < SAME_SPOT_PX : detail > 1;

addEventListener("pointerdown", (event) => (touching = event.pointerType !== "mouse"), true);
addEventListener(
  "click",
  (event) => {
    // A key, a label or a script made this click.
    if (!event.detail) return;
    if (last.acted && event.timeStamp - last.at < GUARD_MS && isSecond(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else last = { at: event.timeStamp, x: event.clientX, y: event.clientY, acted: false };
  },
  true,
);
