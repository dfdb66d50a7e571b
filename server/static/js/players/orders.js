import { send } from "../api.js";
import { html, useRef, useState } from "../ui.js";

/**
 * Sends a side's orders. One that may have been lost on the way keeps its id, so a second try acts once.
 * @returns {{give: (action: object) => Promise<boolean>, busy: boolean, problem: unknown}}
 */
export function useOrders() {
  const [{ busy, problem }, setState] = useState({ busy: false, problem: "" });
  const unanswered = useRef({ text: "", id: "" });

  /** @param {object} action */
  async function give(action) {
    const text = JSON.stringify(action);
    if (unanswered.current.text !== text)
      unanswered.current = { text, id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
    setState({ busy: true, problem: "" });
    const refusal = await send("POST", "/side/actions", { id: unanswered.current.id, action }).then(
      () => undefined,
      (error) => error,
    );
    if (refusal?.status !== 0) unanswered.current = { text: "", id: "" };
    setState({ busy: false, problem: refusal?.message ?? "" });
    return !refusal;
  }

  return { give, busy, problem: problem && html`<p class="warning" role="alert">${problem}</p>` };
}
