// Shows the step that lists and edits the fleet.

import { useSessionState } from "../../lib/storage.js";
import { useDebounced, useWork } from "../../lib/fetching.js";
import { ask, get, send } from "../../lib/api.js";
import { Field, Problem, Select } from "../../lib/fields.js";
import { Icon } from "../../lib/icons.js";
import { liveryOf } from "../../lib/pieces.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { Footer, Heading } from "../stepParts.js";
import { draftOf, sideAdded } from "./draft.js";
import { FilesSheet } from "./FilesSheet.js";
import { MastSheet } from "./MastSheet.js";
import { PieceSheet } from "./PieceSheet.js";
import { SidePieces } from "./SidePieces.js";

/** @import {Draft} from "./draft.js" */

/** @param {import("../SetupPage.js").StepProps} props */
export function FleetStep({ progress, notation, refresh, next }) {
  const [editor, setEditor] = useState(/** @type {api.Editor | undefined} */ (undefined));
  const [kept, keep] = useSessionState("fleet", /** @type {Draft | undefined} */ (undefined));
  const [rules, setRules] = useSessionState("rules", "");
  const [undo, setUndo] = useState(/** @type {{undoName: string, draft: Draft} | undefined} */ (undefined));
  const [open, setOpen] = useState(/** @type {"files" | "masts" | number | undefined} */ (undefined));
  const work = useWork();
  useEffect(() => void work.run(async () => setEditor(await get("/setup/fleet"))), []);

  const draft = kept ?? (editor && draftOf(editor.sheet));
  const sheet = draft && { units: draft.units, rows: draft.rows };
  const layout = editor && (editor.cards.find((each) => each.rules === rules) ?? editor.cards[0]);
  const asked = sheet && layout && { ...sheet, rules: layout.rules };
  const checked = useDebounced(asked, () => ask("POST", "/setup/fleet/checks", asked));
  if (!editor || !draft || !layout) return html`<${Problem} text=${work.problem} />`;

  // Remarks go by row, so stale ones would land on the wrong ship.
  const remarks = (checked.fresh || !undo) && checked.answer ? checked.answer.remarks : [];
  /** @param {Draft} changed @param {string} [undoName] What may be undone. */
  const change = (changed, undoName) => {
    setUndo(undoName ? { undoName, draft } : undefined);
    keep(changed);
    work.clearProblem();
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
        (side) => html`<${SidePieces} key=${side} ...${common} side=${side} remarks=${remarks}
          livery=${liveryOf(draft.sides, side)} tagSize_in=${progress.choices.tag_size_in} onOpen=${setOpen} />`,
      )}
      <button class="secondary" onClick=${() => change(sideAdded(draft))}><${Icon} name="plus" />Another side</button>
    </div>
    ${open === "files" && html`<${FilesSheet} ...${common} />`}
    ${open === "masts" && html`<${MastSheet} ...${common} notation=${notation} />`}
    ${typeof open === "number" && draft.rows[open] && html`<${PieceSheet} ...${common} index=${open} remarks=${remarks.filter(({ row }) => row === open)} />`}
    <${Footer} problem=${work.problem}>
      ${undo && html`<button class="secondary" onClick=${() => change(undo.draft)}><${Icon} name="undo" />Undo ${undo.undoName}</button>`}
      <button class="primary" disabled=${work.busy || !draft.rows.length} onClick=${use}>
        ${kept ? `Use ${draft.rows.length === 1 ? "this piece" : `these ${draft.rows.length}`}` : "Next"}
      </button>
    <//>
  `;
}
