// Exports the fleet as a spreadsheet, and saves it for another night.

import { useWork } from "../../lib/fetching.js";
import { ask, download, get } from "../../lib/api.js";
import { Problem, Text } from "../../lib/fields.js";
import { Icon } from "../../lib/icons.js";
import { Sheet } from "../../lib/Sheet.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { Success, SavedList } from "../stepParts.js";
import { draftOf, sheetOf } from "./draft.js";

/** @param {import("./draft.js").Editing} props */
export function FilesSheet({ draft, change, onClose }) {
  const [name, setName] = useState("");
  const [kept, setKept] = useState(/** @type {api.SavedList} */ ({ saved: [], earlier: [] }));
  const [done, setDone] = useState("");
  const { run, busy, problem, code, clearProblem } = useWork();
  const list = (/** @type {Promise<api.SavedList>} */ request) =>
    run(async () => {
      setKept(await request);
      return true;
    });
  useEffect(() => void list(get("/setup/fleets")), []);

  const sheet = sheetOf(draft);
  /** @param {Promise<api.Sheet>} request @param {string} undoName */
  const take = (request, undoName) =>
    run(async () => {
      change(draftOf(await request), undoName);
      onClose();
    });
  const replaces =
    code === "name_taken" || kept.saved.some((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  const save = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const saved = await list(ask("POST", "/setup/fleets", { ...sheet, name, replace: replaces }));
    setDone(saved ? `Saved as ${name}.` : "");
  };
  /** @param {string} format @param {string} label */
  const offer = (format, label) => html`<button class="secondary" disabled=${busy || !draft.rows.length}
    onClick=${() => run(() => download("/setup/fleet/export", { ...sheet, format }))}><${Icon} name="download" />${label}</button>`;

  return html`<${Sheet} title="Export, save, open" onClose=${onClose}>
    <div class="setup-body">
      <${Problem} text=${problem} />
      <section>
        <h3>To a spreadsheet</h3>
        <div class="setup-tools">${offer("xlsx", "Excel")}${offer("csv", "CSV")}</div>
      </section>
      <section>
        <h3>For another night</h3>
        <form class="fleet-save" onSubmit=${save}>
          <${Text} aria-label="Fleet's name" placeholder="Name this fleet" required value=${name} onChange=${(text) => {
            setName(text);
            clearProblem();
          }} />
          <button class="primary" disabled=${busy || !draft.rows.length}>${replaces ? "Replace" : "Save"}</button>
        </form>
        ${done && html`<${Success}>${done}<//>`}
        <${SavedList} list=${kept} busy=${busy} onOpen=${(/** @type {api.Saved} */ { key }) => take(get(`/setup/fleets/${key}`), "opening")}
          onForget=${(key) => {
            setDone("");
            list(ask("DELETE", `/setup/fleets/${key}`));
          }} />
      </section>
    </div>
  <//>`;
}
