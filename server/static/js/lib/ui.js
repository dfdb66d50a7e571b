// Exports Preact and htm, bound together once.

import htm from "../../vendor/htm.js";
import { h } from "../../vendor/preact.js";

export { render } from "../../vendor/preact.js";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "../../vendor/preact-hooks.js";

/**
 * Makes elements from a template. The type check cannot match a prop to its component, so it takes a callback written
 * in a template to be given text, as most are. Any other must declare its parameter.
 * @type {(strings: TemplateStringsArray, ...values: (((text: string) => unknown) | {} | null | undefined)[]) =>
 *   import("preact").ComponentChild}
 */
export const html = htm.bind(h);

/**
 * Returns a class attribute with the names whose conditions hold.
 * @param {string} always
 * @param {Record<string, unknown>} sometimes
 */
export function classes(always, sometimes) {
  return [always, ...Object.keys(sometimes).filter((name) => sometimes[name])].join(" ");
}
