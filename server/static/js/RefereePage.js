// The referee's page: the chart, the range and the fleet.

import { Chart } from "./chart/Chart.js";
import { useViewpoint } from "./chart/viewpoint.js";
import { useFloor, useRanges } from "./feed.js";
import { ruler, usualNotation } from "./format.js";
import { Tool } from "./panels/buttons.js";
import { Brand } from "./panels/icons.js";
import { Readout } from "./panels/Readout.js";
import { Settings } from "./panels/Settings.js";
import { Setup } from "./panels/Setup.js";
import { Sheet } from "./panels/Sheet.js";
import { ShipList } from "./panels/ShipList.js";
import { Lamp, Notices } from "./panels/Status.js";
import { afterTap, isPlaced, piecesOf } from "./pieces.js";
import { html, useEffect, useMemo, useState } from "./ui.js";

/** @import * as api from "./types.js" */
/** @import {Preferences} from "./preferences.js" */
/** @typedef {{preferences: Preferences, prefer: (changes: Partial<Preferences>) => void}} Choices */

/** @param {Choices} choices */
export function RefereePage(choices) {
  const live = useFloor();
  const { chart, state, lostS } = live;
  if (!chart || !state) {
    return html`<main class="card"><${Brand} /><p role="status">${lostS ? "Waiting for Foretop…" : ""}</p></main>`;
  }
  if (!chart.floor || chart.wanting.length)
    return html`<${Setup} chart=${chart} state=${state} lostS=${lostS} />`;
  return html`<${Plot} floor=${chart.floor} ...${live} ...${choices} />`;
}

/** @param {Choices & {chart: api.Chart, floor: api.Floor, state: api.State, heardAt: number, lostS: number}} props */
function Plot({ chart, floor, state, heardAt, lostS, preferences, prefer }) {
  const [selection, select] = useState(/** @type {api.Selection} */ ({}));
  const [sheet, setSheet] = useState(undefined);
  const notation = preferences.notation ?? usualNotation(chart.units);
  const lengths = useMemo(() => ruler(chart.units, notation), [chart.units, notation]);
  const viewpoint = useViewpoint(floor.bounds, preferences.turns);

  const pieces = piecesOf(chart, state, lostS);
  const placed = pieces.filter(isPlaced);
  const from = placed.find((piece) => piece.tag === selection.from);
  const to = from && placed.find((piece) => piece.tag === selection.to);
  const ranges = useRanges(from?.tag, state, heardAt);
  const measuring = { from, to, ranges, lengths };

  /** @param {number | undefined} tag */
  function tap(tag) {
    const next = afterTap({ from: from?.tag, to: to?.tag }, tag);
    select(next);
    if (next.to !== undefined) setSheet(undefined);
  }

  useEffect(() => {
    const clear = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && !sheet && select({});
    document.addEventListener("keydown", clear);
    return () => document.removeEventListener("keydown", clear);
  }, [sheet]);

  const close = () => setSheet(undefined);
  const list = html`<${ShipList} pieces=${pieces} onTap=${tap} ...${measuring} />`;
  return html`
    <main class="plot">
      <header><${Brand} /><${Lamp} camera=${state.camera} lostS=${lostS} demo=${chart.demo} /></header>
      <div class="table">
        <${Chart} floor=${floor} pieces=${placed} viewpoint=${viewpoint} picture=${preferences.picture}
          movable=${chart.demo} onTap=${tap} ...${measuring} />
        <${Notices} state=${state} pieces=${pieces} lostS=${lostS} />
      </div>
      <${Readout} demo=${chart.demo} onSelect=${select} ...${measuring} />
      <div class="fleet">${list}</div>
      <nav aria-label="Tools">
        <${Tool} icon="ships" label="Ships" onClick=${() => setSheet("ships")} />
        <${Tool} icon="picture" label="Picture" pressed=${preferences.picture}
          onClick=${() => prefer({ picture: !preferences.picture })} />
        ${
          viewpoint.whole
            ? html`<${Tool} icon="closer" label="Close in" onClick=${() => viewpoint.frame(to ? [from, to] : placed)} />`
            : html`<${Tool} icon="whole" label="Whole floor" onClick=${viewpoint.reset} />`
        }
        <${Tool} icon="turn" label="Turn" onClick=${() => prefer({ turns: (preferences.turns + 1) % 4 })} />
        <${Tool} icon="settings" label="Settings" onClick=${() => setSheet("settings")} />
      </nav>
      ${
        sheet === "ships" &&
        html`<${Sheet} title=${from && !to ? `From ${from.name} to…` : "Range from…"} onClose=${close}>${list}<//>`
      }
      ${
        sheet === "settings" &&
        html`<${Settings} floor=${floor} lengths=${lengths} theme=${preferences.theme} prefer=${prefer} onClose=${close} />`
      }
    </main>
  `;
}
