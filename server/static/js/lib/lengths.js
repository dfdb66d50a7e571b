// Lengths as people type them.

import { INCHES } from "./format.js";

/** @import {Notation} from "./format.js" */

const NUMBER = String.raw`(\d+\.?\d*|\.\d+)`;
const METRIC = new RegExp(`^${NUMBER} ?(mm|cm|m)$`);
const METRES_AND_CM = /^(\d+) ?m ?(\d\d(?:\.\d*)?) ?(?:cm)?$/;
const IMPERIAL = new RegExp(
  String.raw`^(?:${NUMBER} ?(?:'|ft) ?)?(?:${NUMBER}(?![\d/]))? ?(?:(\d+)/([1-9]\d*))? ?(?:"|in)?$`,
);

/**
 * @param {string} typed Such as `7′ 3½`, `87.5` or `2.2 m`. A bare number is in inches, or centimetres.
 * @param {Notation} notation
 * @returns {number | undefined} Inches, if it is a length.
 */
export function readLength(typed, notation) {
  const plain = typed
    .replace(/[¼-¾⅛-⅞]/g, (fraction) => ` ${fraction.normalize("NFKC").replace("⁄", "/")} `)
    .replace(/[′’]/g, "'")
    .replace(/[″”]/g, '"')
    .replace(/,(?=\d{1,2}(?!\d))/, ".")
    .replace(/\s+/g, " ")
    .toLowerCase()
    .trim();
  const sign = /^[-−]/.test(plain) ? -1 : 1;
  const text = sign < 0 ? plain.slice(1).trim() : plain;
  const metric = METRIC.exec(notation === "metric" && /^[\d.]+$/.test(text) ? `${text}cm` : text);
  if (metric) return sign * Number(metric[1]) * INCHES[metric[2]];
  const both = METRES_AND_CM.exec(text);
  if (both) return sign * (Number(both[1]) * INCHES.m + Number(both[2]) * INCHES.cm);
  const [, feet, inches, top, bottom] = IMPERIAL.exec(text) ?? [];
  // 7′ 30 is a slip of the thumb.
  if (!(feet || inches || top) || (feet && Number(inches) >= 12)) return undefined;
  return sign * (Number(feet ?? 0) * 12 + Number(inches ?? 0) + (top ? Number(top) / Number(bottom) : 0));
}

/** As a bare number that `readLength` takes back. @param {number} length_in @param {Notation} notation */
export const typeLength = (length_in, notation) =>
  String(Number((notation === "metric" ? length_in * 2.54 : length_in).toFixed(2)));

/** @param {Notation} notation */
export const bareUnit = (notation) => (notation === "metric" ? "cm" : "in");
