// Keeps a scenario that is being set up, so that a stray tap or a reload does not lose it.
// It may hold secret places, so it lasts no longer than the tab.

import { readStored, writeStored } from "../../lib/storage.js";

/** @import {Draft} from "./draft.js" */

const keyOf = (/** @type {string} */ rules) => `foretop.draft.1.${rules}`;

/** By rule set, for a browser that stores nothing. @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {string} rules @param {Draft} draft */
export function keepDraft(rules, draft) {
  drafts.set(rules, draft);
  writeStored("sessionStorage", keyOf(rules), draft);
}

/** @param {string} rules @returns {Draft | undefined} */
export const keptDraft = (rules) => drafts.get(rules) ?? readStored("sessionStorage", keyOf(rules));
