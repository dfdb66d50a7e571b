// The referee's page: the chart, the range, the fleet and torpedo alerts.

import { useAttention } from "./attention.js";
import { useCalls } from "./calls.js";
import { Chart } from "./chart/Chart.js";
import { useViewpoint } from "./chart/viewpoint.js";
import { useFloor, useLog, useRanges } from "./feed.js";
import { ruler, usualNotation } from "./format.js";
import { Alert, Receipt } from "./panels/Alert.js";
import { Tool } from "./panels/buttons.js";
import { CallList } from "./panels/CallList.js";
import { Brand } from "./panels/icons.js";
import { Lookout } from "./panels/Lookout.js";
import { Readout } from "./panels/Readout.js";
import { Settings } from "./panels/Settings.js";
import { Setup } from "./panels/Setup.js";
import { Sheet } from "./panels/Sheet.js";
import { ShipList } from "./panels/ShipList.js";
import { Hands, Lamp, Notices } from "./panels/Status.js";
import { afterTap, isPlaced, piecesOf } from "./pieces.js";
import { html, useEffect, useMemo, useRef, useState } from "./ui.js";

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

  const { log, ageOf } = useLog(state);
  const bell = preferences.bell === "on";
  const { audible, wakeful } = useAttention(preferences.screen === "awake");
  const desk = useCalls(log, bell);
  const { shown, alerts } = desk;
  // A sheet would cover a new alert.
  const announced = useRef(0);
  useEffect(() => {
    if (!(desk.newest > announced.current)) return;
    announced.current = desk.newest;
    setSheet(undefined);
  }, [desk.newest]);
  const live = !lostS && state.camera.condition === "watching";

  /** @param {number | undefined} tag */
  function tap(tag) {
    const next = afterTap({ from: from?.tag, to: to?.tag }, tag);
    select(next);
    // An alert lies over the range, and will wait under Calls.
    if (next.from !== undefined && desk.shown) desk.close();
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
      <header>
        <${Brand} />
        <div class="lamps">
          ${chart.demo && html`<${Hands} playing=${state.hands} />`}
          <${Lamp} camera=${state.camera} lostS=${lostS} recording=${state.recording?.running}
            hidden=${placed.filter(({ at }) => at.state === "hidden" && at.stale).length} onClick=${() => setSheet("status")} />
        </div>
      </header>
      <div class="table">
        <${Chart} floor=${floor} pieces=${placed} viewpoint=${viewpoint} picture=${preferences.picture}
          wakes=${log?.wakes ?? []} advance=${chart.torpedo_advance} contacts=${live ? state.contacts : []}
          calls=${shown ? [shown] : alerts} movable=${chart.demo} onTap=${tap} ...${measuring} />
        <${Notices} state=${state} pieces=${pieces} lostS=${lostS} unsaved=${log?.trouble} silent=${bell && !audible} />
        <${Receipt} desk=${desk} />
      </div>
      ${
        shown &&
        html`<${Alert} key=${shown.id} call=${shown} desk=${desk} ageS=${ageOf(shown)} north=${viewpoint.view.north}
          lengths=${lengths} />`
      }
      <${Readout} demo=${chart.demo} onSelect=${select} ...${measuring} />
      <div class="fleet">${list}</div>
      <nav aria-label="Tools">
        <${Tool} icon="ships" label="Ships" onClick=${() => setSheet("ships")} />
        <${Tool} icon="bell" label="Calls" count=${alerts.length} onClick=${() => setSheet("calls")} />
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
        sheet === "calls" &&
        html`<${Sheet} title="Torpedo calls" onClose=${close}>
          <${CallList} calls=${desk.calls} ageOf=${ageOf} lengths=${lengths} onOpen=${(call) => (desk.open(call), close())} />
        <//>`
      }
      ${
        sheet === "status" &&
        html`<${Sheet} title="Status" onClose=${close}>
          <${Lookout} state=${state} pieces=${pieces} lostS=${lostS} audible=${bell && audible} wakeful=${wakeful} />
        <//>`
      }
      ${
        sheet === "settings" &&
        html`<${Settings} floor=${floor} lengths=${lengths} preferences=${preferences} prefer=${prefer} onClose=${close} />`
      }
    </main>
  `;
}
