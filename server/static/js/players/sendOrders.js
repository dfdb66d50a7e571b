// Sends a side's orders, and asks for real dice when they are due.

import { useDialog } from "../lib/Sheet.js";
import { Problem } from "../lib/fields.js";
import { withoutRuleIds } from "../lib/format.js";
import { DiceSheet } from "../lib/orders/DiceSheet.js";
import { asRefusal, freshId, send } from "../lib/api.js";
import { html, useRef, useState } from "../lib/ui.js";

/**
 * An order that may have been lost on the way keeps its id, so a second try acts once.
 * @returns {{give: (action: object) => Promise<boolean>, busy: boolean, problem: unknown, dice: unknown, forget: () => void}}
 *   `dice` is the dialog that asks for real dice, and `forget` clears the `problem`.
 */
export function useOrders() {
  const [{ busy, problem }, setState] = useState({ busy: false, problem: "" });
  const { dialog, consult } = useDialog();
  const unanswered = useRef({ text: "", id: "" });

  /**
   * @param {{id: string, action: object, dice?: object, roll_rest?: boolean}} body
   * @returns {Promise<{message: string, status?: number} | undefined>}
   */
  async function press(body) {
    const refusal = await send("POST", "/side/actions", body).then(() => undefined, asRefusal);
    if (refusal?.problem?.code !== "dice_needed") return refusal;
    const thrown = await consult(DiceSheet, { rolls: refusal.problem.dice ?? [] });
    return thrown
      ? press({ ...body, dice: { ...body.dice, ...thrown.dice }, roll_rest: thrown.rest })
      : { message: "" };
  }

  /** @param {object} action */
  async function give(action) {
    const text = JSON.stringify(action);
    if (unanswered.current.text !== text) unanswered.current = { text, id: freshId() };
    setState({ busy: true, problem: "" });
    const refusal = await press({ id: unanswered.current.id, action });
    if (refusal?.status !== 0) unanswered.current = { text: "", id: "" };
    setState({ busy: false, problem: withoutRuleIds(refusal?.message ?? "") });
    return !refusal;
  }

  const forget = () => setState((before) => ({ ...before, problem: "" }));
  return { give, busy, problem: html`<${Problem} text=${problem} />`, dice: dialog, forget };
}
