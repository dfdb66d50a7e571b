// Parses the lengths that people type, by the grammar of tabletop/lengths.py.
// Both must pass the cases in tests/support/lengths.py.

import { bare } from "./format.js";

// Units are in tenths of a millimetre, so that each is a whole number.
const [INCH, FOOT, CENTIMETRE] = [254, 3048, 100];
/** @type {[RegExp, number][]} */
const UNITS = [
  [/^("|ins?|inch|inches)$/, INCH],
  [/^('|ft|foot|feet)$/, FOOT],
  [/^(yds?|yards?)$/, 3 * FOOT],
  [/^(mm|millimet(re|er)s?)$/, CENTIMETRE / 10],
  [/^(cms?|centimet(re|er)s?)$/, CENTIMETRE],
  [/^(m|met(re|er)s?)$/, 100 * CENTIMETRE],
];
const MAX_CHARACTERS = 60;
const FRACTION = String.raw`(?:(?<whole>\d+)[ -]+)?(?<top>\d+) ?/ ?(?<bottom>\d+)`;
const NUMBER = String.raw`(?<number>(?:\d{1,3}(?: \d{3})+(?![\d/])(?:[.,]\d+)?|[\d.,]*\d\.?)(?:e[-+]?\d{1,2})?)`;
const UNIT = String.raw`(?<mark>['"])|(?<word>[a-z]+)(?:\.(?!\d))?`;
const TERM = new RegExp(String.raw`^(?:${FRACTION}|${NUMBER}) ?(?:${UNIT})?(?:, | ?- ?(?=\d)| and | )?`);
const GROUPED = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const METRES_AND_BARE_CM = /^\d+ ?m ?\d\d(?:[.,]\d*)?$/;

/** Replaces typographers' marks with a keyboard's. @param {string} text */
const plainMarks = (text) =>
  text
    .replace(/[‘’′`´ʹ]/g, "'")
    .replace(/[“”„″ʺ]/g, '"')
    .replace(/[−–—‐‑]/g, "-")
    .replace(/[\u200b\u200e\u200f\ufeff]/g, "")
    .replace(/⁄/g, "/");

/** Returns a term's figure, or NaN if it is a slip or could mean two things. @param {Record<string, string>} term */
function amountOf({ whole, top, bottom, number }) {
  // 91/2 is a slip for 9 1/2.
  if (!number) return Number(top) < Number(bottom) ? Number(whole ?? 0) + Number(top) / Number(bottom) : Number.NaN;
  const thousandsMark = GROUPED.exec(number)?.[1];
  const hasOneMark = number.split(/[.,]/).length === 2;
  if (thousandsMark === "," && hasOneMark) return Number.NaN;
  const figures = number.replaceAll(thousandsMark && !hasOneMark ? thousandsMark : " ", "");
  return Number(figures.replace(",", "."));
}

/**
 * Parses a length such as `7′ 3½`, `87.5` or `2.2 m`. A bare number is in inches, or centimetres.
 * @param {string} typed
 * @param {api.Notation} notation
 * @returns {number | undefined} Inches, if it is a length.
 */
export function readLength(typed, notation) {
  const spaced = plainMarks(typed).replace(/[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+\/(?:[₀-₉]+|\d+)/g, " $& ");
  if (typed.length > MAX_CHARACTERS || /[⁰¹²³⁴-⁹](?![⁰¹²³⁴-⁹/])/.test(spaced)) return undefined;
  const plain = plainMarks(spaced.normalize("NFKC")).toLowerCase().replace(/\s+/g, " ").trim();
  let rest = plain.replaceAll("''", '"').replace(/^[-+] ?/, "");
  if (METRES_AND_BARE_CM.test(rest)) rest += "cm";

  let [total, previous] = [0, 0];
  do {
    const term = TERM.exec(rest);
    if (!term?.groups) return undefined;
    rest = rest.slice(term[0].length);
    const name = term.groups.mark ?? term.groups.word;
    if (!name && (rest || (previous && previous !== FOOT))) return undefined;
    const usual = notation === "metric" && !previous ? CENTIMETRE : INCH;
    const unit = name ? UNITS.find(([names]) => names.test(name))?.[1] : usual;
    if (!unit) return undefined;
    const part = amountOf(term.groups) * unit;
    // Each part is smaller than one of the unit before it: 7′ 30 is a slip, and so is 7′ 3 cm.
    const mixed = (unit % INCH === 0) !== (previous % INCH === 0);
    if (Number.isNaN(part) || (previous && (unit >= previous || part >= previous || mixed))) return undefined;
    [total, previous] = [total + part, unit];
  } while (rest);
  return (plain.startsWith("-") ? -total : total) / INCH;
}

/** Writes a bare number that `readLength` takes back. @param {number} length_in @param {api.Notation} notation */
export const typeLength = (length_in, notation) =>
  String(Number((notation === "metric" ? length_in * 2.54 : length_in).toFixed(2)));

/** @param {api.Notation} notation */
export const bareUnit = (notation) => (notation === "metric" ? "cm" : "in");

/**
 * Rewrites a typed length in other units. Anything that is not a length stays as it was.
 * @param {string} typed
 * @param {string} from The units of a bare number.
 * @param {string} to
 */
export function retyped(typed, from, to) {
  const length_in = readLength(/['′a-z"″]/i.test(typed) ? typed : `${typed} ${from}`, "inches");
  return length_in === undefined ? typed : bare(length_in, to);
}
