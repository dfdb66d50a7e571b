// The one place where a rule set's own controls are chosen.

import { sampson } from "./sampson/index.js";

/**
 * @typedef {object} Controls
 * @property {(view: object) => {name: string, icon: string, due?: number, Panel: Function}[]} tabs
 * @property {(text: string) => {text: string, verdict?: string}} read Picks the fall of shot out of an announcement.
 */

/** @type {Record<string, Controls>} */
const RULE_SETS = { sampson };
/** @type {Controls} */
const PLAIN = { tabs: () => [], read: (text) => ({ text }) };

/** @param {string} rules */
export const controlsFor = (rules) => RULE_SETS[rules] ?? PLAIN;
