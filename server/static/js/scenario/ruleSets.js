// The one place that knows which pages each rule set adds to a scenario.

import { CARDS } from "./sampson/Cards.js";
import { SUBMARINES } from "./sampson/Submarines.js";
import { TABLES } from "./sampson/Tables.js";

const PAGES = { sampson: [SUBMARINES, CARDS, TABLES] };

/** @param {string} rules @returns {import("./NewGame.js").Page[]} */
export const pagesOf = (rules) => PAGES[rules] ?? [];
