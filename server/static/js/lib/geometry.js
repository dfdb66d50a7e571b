// Does plane geometry for the charts. Screen y runs down; angles are in degrees clockwise from up, or from north.

export const RADIANS = Math.PI / 180;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {api.Point} a @param {api.Point} b */
export const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);

/** @param {api.Point} a @param {api.Point} b @param {number} share @returns {api.Point} */
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];

/** On the screen. @param {api.Point} from @param {number} angle @param {number} reach @returns {api.Point} */
export const towards = ([x, y], angle, reach) => [
  x + reach * Math.sin(angle * RADIANS),
  y - reach * Math.cos(angle * RADIANS),
];

/** On the screen. @param {api.Point} from @param {api.Point} to */
export const angleOf = (from, to) => Math.atan2(to[0] - from[0], from[1] - to[1]) / RADIANS;

/** @param {api.Pose} pose @param {api.Point} offset To starboard and ahead. @returns {api.Point} */
export function floorFromLocal({ x, y, heading }, [starboard, ahead]) {
  const [sin, cos] = [Math.sin(heading * RADIANS), Math.cos(heading * RADIANS)];
  return [x + starboard * cos + ahead * sin, y - starboard * sin + ahead * cos];
}

/** @param {api.Point} point @param {api.Point} a @param {api.Point} b */
export function distanceToSegment(point, a, b) {
  const along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
  return distance(point, between(a, b, clamp(along / (distance(a, b) ** 2 || 1), 0, 1)));
}

/** @param {api.Point[]} points @returns {api.Box} */
export function boxAround(points) {
  const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** @param {api.Point} centre @param {number} width @param {number} height @returns {api.Box} */
export const boxAt = ([x, y], width, height) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];

/** @param {api.Box} box */
export const cornersOf = ([west, south, east, north]) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
];

/** Returns the mean of some points. @param {api.Point[]} points */
export const centreOf = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** @param {api.Box} a @param {api.Box} b */
export const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** @param {api.Box} box @param {api.Point} point @returns {api.Point} */
export const nearestIn = (box, [x, y]) => [clamp(x, box[0], box[2]), clamp(y, box[1], box[3])];

/** An SVG path through points. @param {api.Point[]} points */
export const line = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
