// A stray tap that closes the sheet, or a phone that reloads the page, must not lose a scenario.
// It holds the submarines' places, so it lasts no longer than the tab.

/** @import {Draft} from "./draft.js" */

const VERSION = 1;
const keyOf = (/** @type {string} */ rules) => `foretop.draft.${VERSION}.${rules}`;

/** By rule set, for a browser that stores nothing. @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {string} rules @param {Draft} draft */
export function keepDraft(rules, draft) {
  drafts.set(rules, draft);
  try {
    sessionStorage.setItem(keyOf(rules), JSON.stringify(draft));
  } catch {
    // It still lasts until the page is reloaded.
  }
}

/** @param {string} rules @returns {Draft | null} */
export function keptDraft(rules) {
  try {
    return drafts.get(rules) ?? JSON.parse(sessionStorage.getItem(keyOf(rules)));
  } catch {
    return null;
  }
}
