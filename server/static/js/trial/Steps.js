// Shows the trial's three steps: print, lay out and tape, and photograph.

import { download } from "../lib/api.js";
import { useWork } from "../lib/fetching.js";
import { Field, Options, Problem, TakePicture, Text, Upload } from "../lib/fields.js";
import { Icon } from "../lib/icons.js";
import { PAPERS, usualPaper } from "../lib/paperSizes.js";
import { useDraft } from "../lib/storage.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { Invitation } from "../referee/panels/Invitation.js";
import { Success } from "../setup/stepParts.js";
import { TablePlan } from "./TablePlan.js";

/**
 * @typedef {object} StepsProps
 * @property {api.TrialProgress} progress
 * @property {api.TrialForm} form
 * @property {import("../lib/fetching.js").Work} work
 * @property {(changes: Partial<api.TrialForm>) => void} onChange
 * @property {() => void} onLeave Called when the tape's box loses the focus.
 * @property {(file?: File) => void} onMeasure
 */

const RENEW_MS = 180000;
const HAS_MOUSE = matchMedia("(hover: hover) and (pointer: fine)").matches;

/** @param {StepsProps} props */
export function Steps(props) {
  return html`<ol class="trial-steps">
    <li class="setup-panel"><h3>Print three sheets</h3><${Printing} ...${props} /></li>
    <li class="setup-panel"><h3>Lay them out, and tape from A to B</h3><${Taping} ...${props} /></li>
    <li class="setup-panel"><h3>Take a picture</h3><${Photographing} ...${props} /></li>
  </ol>`;
}

/** @param {StepsProps} props */
function Printing({ form: { units }, onChange }) {
  const [paper = usualPaper(), setPaper] = useDraft("paper");
  const [made, setMade] = useState(false);
  const { run, busy, problem } = useWork();
  const print = () => run(() => download("/setup/trial/kit", { paper, units }).then(() => setMade(true)));
  return html`
    <p>Plain paper and black ink will do. Choose actual size if your printer offers it.</p>
    <div class="setup-pair">
      <${Options} legend="Paper" options=${PAPERS} chosen=${paper} onChange=${setPaper} />
      <${Options} legend="Your tape" options=${{ in: "Inches", cm: "Metric" }} chosen=${units}
        onChange=${(/** @type {"in" | "cm"} */ units) => onChange({ units })} />
    </div>
    <button class=${made ? "secondary" : "primary"} disabled=${busy} onClick=${print}>
      <${Icon} name="download" />Download the sheets
    </button>
    <${Problem} text=${problem} />
    ${made && html`<${Success}>They are among your downloads, as foretop-trial.pdf.<//>`}
    <a class="secondary" href="#sample">No printer? See a sample</a>
  `;
}

/** @param {StepsProps} props */
function Taping({ progress, form, work, onChange, onLeave, onMeasure }) {
  const metric = form.units === "cm";
  function submit(/** @type {api.FormEvent} */ event) {
    event.preventDefault();
    onMeasure();
  }
  const asksLine = progress.fault === "tape" || form.line || progress.form?.line;
  return html`
    <p>
      Cut along the dashed lines. The six lettered squares are <b>anchors</b>, which tell Foretop where the table is.
      Spread them round a space ${metric ? "1 to 1.5 m" : "3 to 5 feet"} across, with the ships among them.
    </p>
    <${TablePlan} />
    <form onSubmit=${submit}>
      <${Field} label="From the cross on A to the cross on B"
        note=${metric ? "To the millimetre, such as 128.4 cm" : `To a sixteenth, such as 50 3/16 or 4' 2 3/16"`}>
        <${Text} value=${form.tape} enterkeyhint="done" onfocusout=${onLeave} onChange=${(tape) => onChange({ tape })} />
      <//>
      ${progress.fault !== "picture" && !work.busy && html`<${Refusal} text=${progress.problem} />`}
      ${
        asksLine &&
        html`<${Field} label="The length of the check line" note="It runs down the side of the first sheet.">
          <${Text} value=${form.line} enterkeyhint="done" onChange=${(line) => onChange({ line })} />
        <//>`
      }
      ${progress.picture && html`<button class="primary" disabled=${work.busy}>Show the ranges</button>`}
    </form>
  `;
}

/** @param {StepsProps} props */
function Photographing({ progress, form, work, onMeasure }) {
  const { picture, problem, fault } = progress;
  return html`
    <p>Take the tape away. Stand, hold the phone high, and get all six anchors in. A slant does no harm.</p>
    ${
      HAS_MOUSE
        ? html`<${PhoneCode} />
            <${Upload} accept="image/*,.heic,.heif" disabled=${work.busy} onFile=${onMeasure}>Choose a picture on this computer<//>`
        : html`<${TakePicture} label=${picture ? "Take another" : "Take a picture"} busy=${work.busy} onFile=${onMeasure} />`
    }
    <p role="status">${work.busy ? "Measuring…" : ""}</p>
    ${!work.busy && html`<${Refusal} text=${work.problem || (fault === "picture" && problem)} />`}
    ${picture && !work.busy && !form.tape && html`<${Refusal} text="The picture is kept. Now type the distance from A to B." />`}
    ${picture && html`<img src="/api/setup/trial/picture?edition=${picture}" alt="Your picture of the table" />`}
  `;
}

/** Printing and cutting take longer than a code lasts, so it is renewed. */
function PhoneCode() {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const renew = () => document.hidden || setRound((count) => count + 1);
    const timer = setInterval(renew, RENEW_MS);
    document.addEventListener("visibilitychange", renew);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", renew);
    };
  }, []);
  return html`<${Invitation} key=${round} page="try" />`;
}

/** It comes into view, since the button that led to it may be a screen away. @param {{text?: string}} props */
function Refusal({ text }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void box.current?.scrollIntoView({ block: "center" }), [text]);
  return text ? html`<div ref=${box}><${Problem} text=${text} /></div>` : null;
}
