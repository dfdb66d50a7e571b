// Chooses the part of a photograph to show, and where on it each label hides the least.

const SHARES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];
const ASIDE_PX = 46;
const STEPS = Array.from({ length: 21 }, (_, step) => step / 20);
// For a label that is off its line, for each step of another line under it, and for each square pixel that it hides.
const [ASIDE_COST, CROSSING_COST, HIDING_COST] = [4, 1, 1];
const ROUNDS = 4;

/**
 * Returns the left, top, width and height of the part that holds some marks.
 * @param {api.TrialMark[]} marks
 * @param {number} share The margin round them, as a share of their spread.
 * @param {number[]} size
 */
export function cropFor(marks, share, size) {
  const axes = [0, 1].map((axis) => marks.map((mark) => mark.at_px[axis]));
  const margin = share * Math.max(size[0] / 4, ...axes.map((each) => Math.max(...each) - Math.min(...each)));
  const [left, top] = axes.map((each) => Math.max(Math.min(...each) - margin, 0));
  const [right, bottom] = axes.map((each, axis) => Math.min(Math.max(...each) + margin, size[axis]));
  return [left, top, right - left, bottom - top];
}

/**
 * Returns the spot for each ship's name, which lies beside her, and for each range, which lies on its line if it can.
 * @param {number[][]} ships
 * @param {number[][][]} lines
 * @param {number[]} nameBox A label's width and height.
 * @param {number[]} rangeBox
 * @param {number[]} size The picture's.
 */
export function freeSpots(ships, lines, nameBox, rangeBox, size) {
  const middleY = ships.reduce((sum, [, y]) => sum + y, 0) / ships.length;
  const [beside, over] = nameBox.map((side) => side / 2 + 10);
  const names = ships.map(([x, y]) => {
    const outward = y < middleY ? -over : over;
    const places = [
      [x, y + outward],
      [x - beside, y],
      [x + beside, y],
      [x, y - outward],
    ];
    return places.map((at) => ({ at, foot: at, box: nameBox, cost: 0 }));
  });
  const ranges = lines.map((line) => {
    const [[x0, y0], [x1, y1]] = line;
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const others = lines.filter((each) => each !== line).flatMap((each) => STEPS.map((share) => along(each, share)));
    return [0, -ASIDE_PX, ASIDE_PX].flatMap((aside) =>
      SHARES.map((share) => {
        const foot = along(line, share);
        const spot = {
          at: [foot[0] - aside * Math.sin(angle), foot[1] + aside * Math.cos(angle)],
          foot,
          box: rangeBox,
        };
        // A label that another line runs through could be taken for that line's.
        const crossings = others.filter((at) => overlap(spot, { at, box: [0, 0] })).length;
        return { ...spot, cost: (aside ? ASIDE_COST : 0) + crossings * CROSSING_COST };
      }),
    );
  });
  const choices = [...names, ...ranges].map((spots) =>
    spots.map((spot) => ({
      ...spot,
      at: spot.at.map((place, axis) => Math.min(Math.max(place, spot.box[axis] / 2), size[axis] - spot.box[axis] / 2)),
    })),
  );
  const chosen = choices.map((spots) => spots[0]);
  const dots = ships.map((at) => ({ box: [16, 16], at }));
  for (let round = 0; round < ROUNDS; round++) {
    choices.forEach((spots, index) => {
      const others = [...dots, ...chosen.filter((_, each) => each !== index)];
      const costs = spots.map((spot) =>
        others.reduce((sum, other) => sum + HIDING_COST * overlap(spot, other), spot.cost),
      );
      chosen[index] = spots[costs.indexOf(Math.min(...costs))];
    });
  }
  return { names: chosen.slice(0, names.length), ranges: chosen.slice(names.length) };
}

/** @param {number[][]} line @param {number} share */
const along = ([from, to], share) => from.map((start, axis) => start + (to[axis] - start) * share);

/** @param {{at: number[], box: number[]}} one @param {{at: number[], box: number[]}} other */
function overlap(one, other) {
  const [across, down] = [0, 1].map((axis) =>
    Math.max((one.box[axis] + other.box[axis]) / 2 + 2 - Math.abs(one.at[axis] - other.at[axis]), 0),
  );
  return across * down;
}
