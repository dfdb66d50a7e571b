import { freshId, send } from "../lib/api.js";
import { RequestDialog } from "../referee/game/RequestDialog.js";
import { html, useRef, useState } from "../lib/ui.js";

/**
 * Sends a side's orders. One that may have been lost on the way keeps its id, so a second try acts once.
 * @returns {{give: (action: object) => Promise<boolean>, busy: boolean, problem: unknown}} `problem` also asks for real dice.
 */
export function useOrders() {
  const [{ busy, problem }, setState] = useState({ busy: false, problem: "" });
  const [query, setQuery] = useState(undefined);
  const unanswered = useRef({ text: "", id: "" });
  const askFor = (/** @type {object[]} */ rolls) =>
    new Promise((resolve) =>
      setQuery({
        kind: "dice",
        key: freshId(),
        rolls,
        reply: (reply) => {
          setQuery(undefined);
          resolve(reply);
        },
      }),
    );

  /** @param {{id: string, action: object, dice?: object, roll_rest?: boolean}} body */
  async function press(body) {
    const refusal = await send("POST", "/side/actions", body).then(
      () => undefined,
      (error) => error,
    );
    if (refusal?.problem?.code !== "dice_needed") return refusal;
    const thrown = await askFor(refusal.problem.dice);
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
    setState({ busy: false, problem: refusal?.message ?? "" });
    return !refusal;
  }

  const warning = problem && html`<p class="warning" role="alert">${problem}</p>`;
  return { give, busy, problem: query ? html`<${RequestDialog} key=${query.key} query=${query} />` : warning };
}
