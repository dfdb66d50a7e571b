// Asks a new club for its units, before anything else is typed.

import { useWork } from "../lib/fetching.js";
import { Problem } from "../lib/fields.js";
import { localUnits } from "../lib/format.js";
import { html } from "../lib/ui.js";
import { TrialOffer } from "../trial/TrialOffer.js";
import { Heading } from "./stepParts.js";

export const TAPES = { cm: "Metric", in: "Feet and inches" };

/** @param {{onChoose: (units: string) => Promise<void>}} props */
export function UnitsQuestion({ onChoose }) {
  const { run, busy, problem } = useWork();
  const likely = localUnits();
  const order = likely === "cm" ? Object.entries(TAPES) : Object.entries(TAPES).reverse();
  return html`<div class="setup-question">
    <${Heading} title="How does your club measure?">
      Every page, printout and result will use it. You can change it later, under Plan.
    <//>
    ${order.map(
      ([units, label]) => html`<button class=${units === likely ? "primary" : "secondary"} disabled=${busy}
        onClick=${() => run(() => onChoose(units))}>${label}</button>`,
    )}
    <${Problem} text=${problem} />
    <${TrialOffer} look="secondary" />
  </div>`;
}
