// Lets the referee draw a scenario's land and shallows.

import { INCHES, counted } from "../../lib/format.js";
import { html, useState } from "../../lib/ui.js";
import { USUAL_FLOOR_IN, spliced, unitsOf } from "./draft.js";
import { LinkRow, Field, Length, Options, Text } from "../../lib/fields.js";
import { FloorPlan, FloorSize } from "./FloorPlan.js";

/** @import {Area, Editing} from "./draft.js" */

const KINDS = { land: "Land", shallows: "Shallows", fog: "Fog", river: "River", minefield: "Minefield" };

/** @type {import("./NewGame.js").Page} */
export const TERRAIN = {
  title: "Land and shallows",
  summary({ hall, draft }) {
    const drawn = draft.areas.filter((area) => area.corners_in.length >= 3);
    const names = drawn.map((area) => area.name || KINDS[area.kind]).join(", ") || "Open sea";
    if (hall.chart.floor) return names;
    const unit = unitsOf(hall).large;
    const size = (draft.size_in ?? USUAL_FLOOR_IN).map((length) => Number((length / INCHES[unit]).toFixed(1)));
    return `${names} · a floor of ${size.join(" by ")} ${unit}`;
  },
  Editor: Terrain,
  mends: /^The outline of/,
};

/** @param {Editing} editing */
function Terrain(editing) {
  const { hall, rules, draft, change } = editing;
  const [{ index = -1, corner = -1, drawing }, choose] = useState(
    /** @type {{index?: number, corner?: number, drawing?: boolean}} */ ({}),
  );
  const area = draft.areas[index];
  const corners = area?.corners_in ?? [];
  const set = (/** @type {Partial<Area>} */ changes) =>
    change({ areas: spliced(draft.areas, index, 1, { ...area, ...changes }) });
  const splice = (/** @type {number} */ at, /** @type {number} */ count, /** @type {api.Point[]} */ ...fresh) =>
    set({ corners_in: spliced(corners, at, count, ...fresh) });

  /** @param {Area["kind"]} kind */
  function begin(kind) {
    change({ areas: [...draft.areas, { kind, name: "", corners_in: [] }] });
    choose({ index: draft.areas.length, drawing: true });
  }

  function remove() {
    change({ areas: spliced(draft.areas, index, 1) });
    choose({});
  }

  const finish = () => corners.length >= 3 && choose({ index });
  const handles = corners.map((at, number) => ({
    key: `corner ${number}`,
    at,
    kind: number === corner ? "games-corner games-chosen" : "games-corner",
    onPress: () => (drawing ? number === 0 && finish() : choose({ index, corner: number })),
    onDrag: (/** @type {api.Point} */ to) => splice(number, 1, to),
  }));
  const middles = (drawing ? [] : corners).map(([x, y], number) => {
    const [nextX, nextY] = corners[(number + 1) % corners.length];
    const at = [(x + nextX) / 2, (y + nextY) / 2];
    return {
      key: `middle ${number}`,
      at,
      kind: "games-middle",
      onPress() {
        splice(number + 1, 0, at);
        choose({ index, corner: number + 1 });
      },
      onDrag: (/** @type {api.Point} */ to) => splice(number + 1, 1, to),
    };
  });
  const tap = (/** @type {api.Point} */ at, /** @type {number | undefined} */ tapped) =>
    drawing ? splice(corners.length, 0, at) : choose({ index: tapped });
  /** @param {string} label @param {() => void} onClick */
  const button = (label, onClick, disabled = false, look = "secondary") =>
    html`<button type="button" class=${look} disabled=${disabled} onClick=${onClick}>${label}</button>`;

  function controls() {
    if (drawing) {
      return html`<p class="aside" role="status">Tap each corner in turn, at least three. ${counted(corners.length, "corner")} so far.</p>
        <div class="form-buttons">
          ${button("Cancel", remove)} ${button("Undo corner", () => splice(corners.length - 1, 1), corners.length === 0)}
          ${button("Finish", finish, corners.length < 3, "primary")}
        </div>`;
    }
    if (!area) {
      return html`<div class="form-buttons">
          ${rules.area_kinds.map((kind) => button(`Draw ${kind}`, () => begin(kind)))}
        </div>
        <div class="form-list">
          ${draft.areas.map(
            (each, number) => html`<${LinkRow} title=${each.name || `Area ${number + 1}`}
              note="${KINDS[each.kind]} · ${counted(each.corners_in.length, "corner")}"
              onClick=${() => choose({ index: number, drawing: each.corners_in.length < 3 })} />`,
          )}
        </div>
        <p class="aside">A ship that goes where she may not draws a warning. What else the ground does is up to the rules.</p>
        <${FloorSize} ...${editing} />`;
    }
    const [x, y] = corners[corner] ?? [];
    const unit = unitsOf(hall).small;
    const deleteCorner = () => {
      splice(corner, 1);
      choose({ index });
    };
    return html`<p class="aside" role="status">Drag a corner to move it, or a + to add one.</p>
      <div class="form-buttons">
        ${button("Delete area", remove)} ${button("Delete corner", deleteCorner, x === undefined || corners.length <= 3)}
        ${button("Done", () => choose({}), false, "primary")}
      </div>
      ${
        x !== undefined &&
        html`<div class="form-fields">
          <${Length} label="Corner, east" unit=${unit} inches=${x} onChange=${(/** @type {number} */ east) => splice(corner, 1, [east, y])} />
          <${Length} label="Corner, north" unit=${unit} inches=${y} onChange=${(/** @type {number} */ north) => splice(corner, 1, [x, north])} />
        </div>`
      }
      <div class="form-columns">
        <${Field} label="Name"><${Text} value=${area.name} placeholder="Optional" onChange=${(name) => set({ name })} /><//>
        <${Options} legend="Kind" options=${Object.fromEntries(rules.area_kinds.map((kind) => [kind, KINDS[kind]]))} chosen=${area.kind} onChange=${(/** @type {Area["kind"]} */ kind) => set({ kind })} />
      </div>`;
  }
  return html`<${FloorPlan} hall=${hall} draft=${draft} handles=${[...middles, ...handles]} chosen=${index} onTap=${tap} />
    ${controls()}`;
}
