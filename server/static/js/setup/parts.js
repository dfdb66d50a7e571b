// What the steps share.

import { Problem } from "../panels/fields.js";
import { Icon } from "../panels/icons.js";
import { html, useState } from "../ui.js";

/** @param {{title: string, children: unknown}} props The children say in a sentence what the step is for. */
export function Heading({ title, children }) {
  return html`<hgroup class="setup-heading"><h2>${title}</h2><p>${children}</p></hgroup>`;
}

/** Stays at the foot of the screen, where the thumb is. @param {{problem?: string, children: unknown}} props */
export function Footer({ problem, children }) {
  return html`<footer class="setup-footer"><${Problem} text=${problem} />${children}</footer>`;
}

/** A button that asks for a file. @param {{accept?: string, disabled?: boolean, onFile: (file: File) => void, children: unknown}} props */
export function Upload({ accept, disabled, onFile, children }) {
  const chosen = ({ target }) => {
    if (target.files[0]) onFile(target.files[0]);
    target.value = "";
  };
  return html`<label class="secondary setup-upload">
    <${Icon} name="upload" />${children}<input type="file" accept=${accept} disabled=${disabled} onChange=${chosen} />
  </label>`;
}

/** @returns {{run: <T>(work: () => Promise<T>) => Promise<T | undefined>, busy: boolean, problem: string}} */
export function useWork() {
  const [state, setState] = useState({ busy: false, problem: "" });
  async function run(work) {
    setState({ busy: true, problem: "" });
    try {
      const result = await work();
      setState({ busy: false, problem: "" });
      return result;
    } catch (refusal) {
      setState({ busy: false, problem: refusal.message });
    }
  }
  return { run, ...state };
}
