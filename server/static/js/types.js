// The API's JSON, as in /api/openapi.json, and what the page makes of it. Lengths are in the chart's units.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Least x, least y, greatest x, greatest y. */
/** @typedef {{x: number, y: number, heading: number}} Pose The heading is in degrees clockwise from north. */
/** @typedef {"in" | "ft" | "mm" | "cm" | "m"} Units */

/** @typedef {Pose & {tag: number, size: number}} Anchor */
/** @typedef {{coverage: Point[], bounds: Box, anchors: Anchor[], expected_error?: number, unwatched?: boolean}} Floor */
/** @typedef {{tag: number, name: string, side: string, type: string, outline: Point[]}} ChartPiece */
/**
 * @typedef {object} Chart
 * @property {string} edition
 * @property {Units} units
 * @property {Floor | null} floor
 * @property {ChartPiece[]} pieces
 * @property {string[]} wanting
 * @property {boolean} demo
 * @property {number} torpedo_advance
 */

/** @typedef {{state: "resting" | "moving" | "hidden", lifted: boolean, spent: boolean, sunk?: boolean}} Doing */
/** @typedef {Pose & Doing & {tag: number, sigma: number, age_s: number, stale: boolean}} Position */
/**
 * @typedef {object} CameraStatus
 * @property {"starting" | "watching" | "stale" | "adrift"} condition
 * @property {string | null} message
 * @property {number | null} age_s
 * @property {number} frames_per_second
 */
/** @typedef {{torpedo: number, ship: number, place: Point}} Contact */
/** @typedef {{name: string, running: boolean, elapsed_s: number, limit_s: number, trouble: string | null}} RecordingStatus */
/**
 * @typedef {object} State
 * @property {string} edition
 * @property {string} log_edition
 * @property {CameraStatus} camera
 * @property {Position[]} pieces
 * @property {number[]} off_floor
 * @property {number[]} duplicates
 * @property {Contact[]} contacts
 * @property {{footing: string, anchors_seen: number, anchors: number, kicked: number[], knocks: number} | null} calibration
 * @property {RecordingStatus | null} recording
 * @property {boolean | null} hands
 */

/** @typedef {"accepted" | "dismissed"} Answer */
/**
 * @typedef {object} Call
 * @property {number} id
 * @property {"hit" | "miss" | "too_close"} verdict
 * @property {string} torpedo_name
 * @property {string} ship_name
 * @property {"torpedo" | "ship"} mover
 * @property {boolean} inferred
 * @property {number} margin
 * @property {number} sigma
 * @property {string | null} doubt
 * @property {{bounds: Box, hull: Point[], hull_at_rest: Point[], path: Point[], place: Point}} sketch
 * @property {number} made_at
 * @property {Answer | null} answer
 */
/** @typedef {{tag: number, path: Point[], inferred: boolean, legal: boolean}} Wake */
/** @typedef {{edition: string, now: number, calls: Call[], wakes: Wake[], trouble: string | null}} Log */
/**
 * @typedef {object} Recording
 * @property {string} name
 * @property {number} duration_s
 * @property {number} frames
 * @property {number} skipped
 * @property {number} calls
 * @property {number} size_bytes
 * @property {string | null} trouble
 */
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

/** @typedef {ChartPiece & {livery: number, gone: boolean, at: Position | undefined}} Piece `livery` numbers its side. */
/** @typedef {Piece & {at: Position}} PlacedPiece */
/** @typedef {{from?: number, to?: number}} Selection The tags at each end of the range. */

export {};
