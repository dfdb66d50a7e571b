// Runs the calibration wizard: aim, tape, check, and name the hall.

import { useSessionState } from "../../lib/storage.js";
import { ask, send } from "../../lib/api.js";
import { useRepeated, useWork } from "../../lib/fetching.js";
import { bare, ruler } from "../../lib/format.js";
import { Options, Problem } from "../../lib/fields.js";
import { html, useState } from "../../lib/ui.js";
import { Footer, Heading } from "../stepParts.js";
import { Aiming } from "./Aiming.js";
import { Checking } from "./Checking.js";
import { HallMap } from "./HallMap.js";
import { Naming } from "./Naming.js";
import { MAIN, Picture } from "./Picture.js";
import { Taping } from "./Taping.js";

/** @typedef {Partial<api.HallForm> & Pick<api.HallForm, "units" | "anchors" | "tapes">} HallForm */
/**
 * @typedef {object} Stage What every stage is given.
 * @property {HallForm} form
 * @property {(changes: Partial<HallForm>) => void} change
 * @property {api.SceneView} [scene]
 * @property {{tag: number}[]} anchors
 * @property {api.SetupProgress} progress
 * @property {import("../../lib/fetching.js").Work} work
 * @property {api.Ruler} lengths
 */
/** @typedef {Stage & {proposal: api.ProposalView}} Proposed What the stages after the survey are given. */

const STAGES = {
  aim: [
    "Aim the camera",
    "Lay the anchors flat over the whole floor, out to its corners. Each lights up as it is found.",
  ],
  tape: [
    "Tape three distances",
    "From the centre of one anchor to the centre of another. They give the floor its scale.",
  ],
  check: ["Check it", "Tape one more distance, and see whether the camera agrees."],
  name: ["Name the hall", "It is saved for next time, and measuring begins."],
};
const FIRST_TAPES = 3;

/** @param {import("../SetupPage.js").StepProps} props */
export function HallStep({ progress, notation, refresh, next }) {
  const { choices } = progress;
  /** @type {HallForm} */
  const blank = {
    units: choices.units,
    anchor_size: bare(choices.anchor_size_in, choices.units),
    anchors: [],
    tapes: [],
  };
  const [form, keep] = useSessionState("hall", blank);
  const change = (/** @type {Partial<HallForm>} */ changes) => {
    keep({ ...form, ...changes });
    work.clearProblem();
  };
  const [stage, setStage] = useState(/** @type {keyof typeof STAGES} */ ("aim"));
  const [round, setRound] = useState(1);
  const [proposal, setProposal] = useState(/** @type {api.ProposalView | undefined} */ (undefined));
  const [verdict, setVerdict] = useState(/** @type {api.Checked | undefined} */ (undefined));
  const [naming, setNaming] = useState(/** @type {import("./Naming.js").HallNaming} */ ({ name: "", north: "top" }));
  const [active, setActive] = useState(0);
  const [camera, setCamera] = useState(MAIN);
  const work = useWork();
  const looks = useRepeated(
    () => ask("POST", `/setup/hall/looks?camera=${camera}`, form),
    stage === "aim" && `${round} ${camera}`,
  );
  const scene = looks.answer;

  function go(/** @type {keyof typeof STAGES} */ to) {
    work.clearProblem();
    setStage(to);
    scrollTo(0, 0);
  }
  function startTaping() {
    if (!scene) return;
    const taped = form.tapes.filter((tape) => tape.length);
    const isFresh = (/** @type {api.Pair} */ pair) =>
      !taped.some((tape) => tape.from === pair.from && tape.to === pair.to);
    const offered = scene.tapes.filter(isFresh).map((pair) => ({ ...pair, length: "" }));
    change({
      tapes: [...taped, ...offered].slice(0, Math.max(FIRST_TAPES, taped.length)),
      camera_model: form.camera_model ?? scene.camera_model,
    });
    go("tape");
  }
  /** @param {"/setup/hall/surveys" | `/setup/halls/${string}/fits`} path @param {object} body */
  const propose = (path, body) =>
    work.run(async () => {
      const found = await ask("POST", path, body);
      setProposal(found);
      setVerdict(undefined);
      setNaming({
        name: found.name || naming.name,
        north: found.has_frame ? "unchanged" : found.can_keep_frame ? "before" : "top",
      });
      go("check");
    });
  const survey = (changed = form) => {
    keep(changed);
    return propose("/setup/hall/surveys", changed);
  };
  const adopt = () =>
    work.run(async () => {
      await send("PUT", "/setup/hall", { key: proposal?.key, ...naming });
      // Tapes hold only while the anchors lie still, and a photograph only for today.
      keep(undefined);
      await send("DELETE", "/setup/hall/photo");
      await refresh();
      next();
    });

  const shown = stage === "check" || stage === "name" ? proposal : scene;
  // Tapes may run between any two of the hall's anchors.
  const anchors = shown?.hall?.anchors ?? shown?.anchors ?? [];
  const common = { form, change, scene, proposal, anchors, progress, work, lengths: ruler("in", notation) };
  const lines = { aim: [], tape: form.tapes, check: [proposal?.check], name: [naming.along] }[stage].filter(Boolean);
  /** @param {string} label @param {() => void} onClick */
  const button = (label, onClick, disabled = false, look = "primary") =>
    html`<button class=${look} disabled=${work.busy || disabled} onClick=${onClick}>${work.busy && look === "primary" ? "Working…" : label}</button>`;
  const back = (/** @type {keyof typeof STAGES} */ to) => button("Back", () => go(to), false, "secondary");
  const found = anchors.length;
  const [panel, buttons] = {
    aim: () => [
      html`<${Aiming} ...${common} onRestart=${() => {
        setCamera(MAIN);
        setRound(round + 1);
      }} onReopen=${(/** @type {api.Saved} */ { key }) => propose(`/setup/halls/${key}/fits`, {})} />`,
      button(found < 3 ? "Looking for anchors…" : `Go on with ${found} anchors`, startTaping, found < 3),
    ],
    tape: () => [
      html`<${Taping} ...${common} onActive=${setActive} />`,
      [back("aim"), button("Calibrate", () => survey())],
    ],
    check: () => [
      html`<${Checking} key=${proposal?.key} ...${common} verdict=${verdict} onVerdict=${setVerdict} onSurvey=${survey}
        onPair=${(/** @type {api.Pair} */ check) => {
          setProposal(proposal && { ...proposal, check });
          setVerdict(undefined);
        }} />`,
      [
        back(proposal?.name ? "aim" : "tape"),
        verdict?.agrees
          ? button("Next", () => go("name"))
          : button(verdict ? "Go on anyway" : "Skip the check", () => go("name"), false, "secondary"),
      ],
    ],
    name: () => [
      html`<${Naming} ...${common} naming=${naming} onChange=${setNaming} />`,
      [back("check"), button("Use this hall", adopt, !naming.name.trim())],
    ],
  }[stage]();

  const [title, words] = STAGES[stage];
  return html`
    <${Heading} title=${title}>${words}<//>
    <${Problem} text=${progress.fixed} />
    <div class="setup-columns hall">
      <div class="hall-views">
        ${stage === "aim" && scene?.hall && html`<${Options} legend="Looking through" options=${scene.cameras} chosen=${camera} onChange=${setCamera} />`}
        ${
          (!shown?.hall || stage === "aim" || stage === "name") &&
          html`<${Picture} key="${round} ${camera}" camera=${stage === "aim" ? camera : MAIN} scene=${scene} problem=${stage === "aim" && looks.problem}
            lines=${lines} active=${stage === "tape" ? active : 0} anchors=${shown?.anchors ?? []} isAiming=${stage === "aim"}
            errors=${stage === "check" && proposal} north=${stage === "name" && naming.north} lengths=${common.lengths} />`
        }
        ${shown?.hall && html`<${HallMap} hall=${shown.hall} lines=${lines} active=${stage === "tape" ? active : 0} chosen=${stage === "aim" && camera} />`}
      </div>
      <div>${panel}</div>
    </div>
    <${Footer} problem=${work.problem}>${buttons}<//>
  `;
}
