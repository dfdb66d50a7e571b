// Recent calls, near misses among them, any of which can be opened and answered afresh.

import { VERDICTS, isAlert, marginOf } from "../calls.js";
import { age } from "../../lib/format.js";
import { classes, html } from "../../lib/ui.js";

/** @import {Ruler} from "../../lib/format.js" */
/** @import {Call} from "../../lib/types.js" */

const ANSWERS = { accepted: "Hit", dismissed: "No hit" };

/** @param {{calls: Call[], ageOf: (call: Call) => number, lengths: Ruler, onOpen: (call: Call) => void}} props */
export function CallList({ calls, ageOf, lengths, onOpen }) {
  if (!calls.length) return html`<p class="aside padded">No torpedo has come near a ship yet.</p>`;
  return [...calls].reverse().map(
    (call) => html`<button key=${call.id} onClick=${() => onOpen(call)}
      class=${classes(`entry ${call.verdict} ${call.answer ?? ""}`, { waiting: isAlert(call) })}>
      <span>
        <bdi>${call.ship_name}</bdi>
        <small><bdi>${call.torpedo_name}</bdi> · ${marginOf(call, lengths)} · ${age(ageOf(call))} ago</small>
      </span>
      <b>${ANSWERS[call.answer] ?? VERDICTS[call.verdict]}</b>
    </button>`,
  );
}
