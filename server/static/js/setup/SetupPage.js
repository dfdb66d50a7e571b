// Shows the steps from a boxed Pi to the first range. Any may be opened at any time.

import { usePolled } from "../lib/fetching.js";
import { usualNotation } from "../lib/format.js";
import { Problem } from "../lib/fields.js";
import { Brand, Icon } from "../lib/icons.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { CheckupStep } from "./checkup/CheckupStep.js";
import { FleetStep } from "./fleet/FleetStep.js";
import { HallStep } from "./hall/HallStep.js";
import { KitStep } from "./kit/KitStep.js";
import { PlanStep } from "./plan/PlanStep.js";

/**
 * @typedef {object} StepProps
 * @property {api.SetupProgress} progress
 * @property {api.Notation} notation
 * @property {() => Promise<void>} refresh Asks for the progress again.
 * @property {() => void} next Opens the following step.
 */

const REFRESH_MS = 2000;
/**
 * @type {Record<string, {title: string, Step: (props: StepProps) => unknown, isDone: (progress: api.SetupProgress) =>
 *   boolean}>}
 */
const STEPS = {
  plan: { title: "Plan", Step: PlanStep, isDone: (progress) => progress.planned },
  fleet: { title: "Fleet", Step: FleetStep, isDone: (progress) => progress.pieces > 0 },
  kit: { title: "Kit", Step: KitStep, isDone: (progress) => progress.pieces > 0 && progress.calibrated },
  hall: { title: "Hall", Step: HallStep, isDone: (progress) => progress.calibrated },
  checkup: { title: "Check-up", Step: CheckupStep, isDone: () => false },
};
const NAMES = Object.keys(STEPS);

function useStepName() {
  const named = () => NAMES.find((name) => location.hash === `#${name}`) ?? NAMES[0];
  const [name, setName] = useState(named);
  useEffect(
    () =>
      addEventListener("hashchange", () => {
        setName(named());
        scrollTo(0, 0);
      }),
    [],
  );
  return name;
}

/** @param {{preferences: api.Preferences}} props */
export function SetupPage({ preferences }) {
  const name = useStepName();
  const { answer: progress, problem, refresh } = usePolled("/setup", REFRESH_MS);

  const { Step } = STEPS[name];
  const following = NAMES[NAMES.indexOf(name) + 1];
  return html`<div class="setup">
    <header>
      <${Brand} />
      <nav aria-label="Steps">
        ${Object.entries(STEPS).map(
          ([each, { title, isDone }], index) => html`<a href="#${each}"
            aria-current=${each === name ? "step" : undefined}>
            ${progress && isDone(progress) ? html`<i class="done" role="img" aria-label="Done"><${Icon} name="tick" /></i>` : html`<i>${index + 1}</i>`}
            ${title}
          </a>`,
        )}
      </nav>
      <a class="setup-leave" href="/">To the chart<${Icon} name="arrow" /></a>
    </header>
    <main class="forms">
      <${Problem} text=${problem} />
      ${
        progress &&
        html`<${Step} key=${name} progress=${progress} refresh=${refresh}
          notation=${preferences.notation ?? usualNotation(progress.choices.units)}
          next=${() => location.assign(following ? `#${following}` : "/")} />`
      }
    </main>
  </div>`;
}
