// The API's JSON, as in /api/openapi.json, and what the page makes of it. Lengths are in the chart's units.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Least x, least y, greatest x, greatest y. */
/** @typedef {{x: number, y: number, heading: number}} Pose The heading is in degrees clockwise from north. */
/** @typedef {"in" | "ft" | "mm" | "cm" | "m"} Units */

/** @typedef {Pose & {tag: number, size: number}} Anchor */
/** @typedef {{coverage: Point[], bounds: Box, anchors: Anchor[], expected_error: number}} Floor */
/** @typedef {{tag: number, name: string, side: string, type: string, outline: Point[]}} ChartPiece */
/**
 * @typedef {object} Chart
 * @property {string} edition
 * @property {Units} units
 * @property {Floor | null} floor
 * @property {ChartPiece[]} pieces
 * @property {string[]} wanting
 * @property {boolean} demo
 */

/** @typedef {Pose & {tag: number, sigma: number, age_s: number, stale: boolean}} Position */
/**
 * @typedef {object} CameraStatus
 * @property {"starting" | "watching" | "stale"} condition
 * @property {string | null} message
 * @property {number | null} age_s
 * @property {number} frames_per_second
 */
/** @typedef {{edition: string, camera: CameraStatus, pieces: Position[], duplicates: number[]}} State */
/**
 * @typedef {object} Range
 * @property {number} from
 * @property {number} to
 * @property {number} range
 * @property {number} sigma
 * @property {number} bearing
 * @property {number} bearing_sigma
 * @property {number} relative_bearing
 * @property {number} relative_bearing_sigma
 */

/** @typedef {ChartPiece & {livery: number, at: Position | undefined}} Piece `livery` numbers its side. */
/** @typedef {Piece & {at: Position}} PlacedPiece */
/** @typedef {{from?: number, to?: number}} Selection The tags at each end of the range. */

export {};
