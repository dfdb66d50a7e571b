import { ask, get, send } from "../../lib/api.js";
import { Field, Problem, Select, useWork } from "../../lib/fields.js";
import { Icon } from "../../lib/icons.js";
import { LIVERIES } from "../../lib/pieces.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { useAnswer, useSessionState } from "../hooks.js";
import { Footer, Heading } from "../stepParts.js";
import { draftOf, sideAdded } from "./draft.js";
import { FilesSheet } from "./FilesSheet.js";
import { MastSheet } from "./MastSheet.js";
import { PieceSheet } from "./PieceSheet.js";
import { SidePieces } from "./SidePieces.js";

/** @param {import("../SetupPage.js").StepProps} props */
export function FleetStep({ progress, notation, refresh, next }) {
  const [editor, setEditor] = useState(undefined);
  const [kept, keep] = useSessionState("fleet");
  const [rules, setRules] = useSessionState("rules");
  const [undo, setUndo] = useState(undefined);
  const [open, setOpen] = useState(undefined);
  const work = useWork();
  useEffect(() => void work.run(async () => setEditor(await get("/setup/fleet"))), []);

  const draft = kept ?? (editor && draftOf(editor.sheet));
  const sheet = draft && { units: draft.units, rows: draft.rows };
  const layout = editor && (editor.cards.find((each) => each.rules === rules) ?? editor.cards[0]);
  const checked = useAnswer(sheet && layout && { ...sheet, rules: layout.rules }, (asked) =>
    ask("POST", "/setup/fleet/checks", asked),
  );
  if (!editor) return html`<${Problem} text=${work.problem} />`;

  // Remarks go by row, so stale ones would land on the wrong ship.
  const remarks = (checked.fresh || !undo) && checked.answer ? checked.answer.remarks : [];
  /** @param {import("./draft.js").Draft} changed @param {string} [undoName] What may be undone. */
  const change = (changed, undoName) => {
    setUndo(undoName && { undoName, draft });
    keep(changed);
    work.calm();
  };
  const use = () =>
    work.run(async () => {
      if (kept) await send("PUT", "/setup/fleet", sheet);
      keep(undefined);
      await refresh();
      next();
    });
  const common = { draft, change, editor, layout, onClose: () => setOpen(undefined) };

  return html`
    <${Heading} title="Fleet">
      Tap a type to add a ship, then measure its mast from the floor to the tag. Bare numbers are in ${draft.units === "in" ? "inches" : draft.units}.
    <//>
    <${Problem} text=${progress.fixed ?? (kept ? "" : editor.trouble)} />
    <div class="setup-tools">
      <button class="secondary" onClick=${() => setOpen("files")}><${Icon} name="upload" />Import, export, save</button>
      <button class="secondary" onClick=${() => setOpen("masts")}><${Icon} name="picture" />Check masts</button>
    </div>
    <${Field} label="Rules">
      <${Select} options=${Object.fromEntries(editor.cards.map((each) => [each.rules, each.title]))} chosen=${layout.rules} onChange=${setRules} />
    <//>
    <div class="squadrons">
      ${[...draft.sides, ""].map(
        (
          side,
          index,
        ) => html`<${SidePieces} key=${side} ...${common} side=${side} livery=${side ? index % LIVERIES : LIVERIES} remarks=${remarks}
          tagSize_in=${progress.choices.tag_size_in} onOpen=${setOpen} />`,
      )}
      <button class="secondary" onClick=${() => change(sideAdded(draft))}><${Icon} name="plus" />Another side</button>
    </div>
    ${open === "files" && html`<${FilesSheet} ...${common} />`}
    ${open === "masts" && html`<${MastSheet} ...${common} notation=${notation} />`}
    ${draft.rows[open] && html`<${PieceSheet} ...${common} index=${open} remarks=${remarks.filter(({ row }) => row === open)} />`}
    <${Footer} problem=${work.problem}>
      ${undo && html`<button class="secondary" onClick=${() => change(undo.draft)}><${Icon} name="undo" />Undo ${undo.undoName}</button>`}
      <button class="primary" disabled=${work.busy || !draft.rows.length} onClick=${use}>
        ${kept ? `Use ${draft.rows.length === 1 ? "this piece" : `these ${draft.rows.length}`}` : "Next"}
      </button>
    <//>
  `;
}
