// Putting things to the game: once only, with real dice when they are due, and past a ban if need be.

import { freshId, send } from "../../lib/api.js";
import { useRef, useState } from "../../lib/ui.js";

/** @import {Game} from "./gameState.js" */

/** @param {Game | undefined} game */
export function useRequests(game) {
  const [query, setQuery] = useState(undefined);
  const [receipt, setReceipt] = useState(undefined);
  const [busy, setBusy] = useState(false);
  const underWay = useRef(new Set()).current;

  /** Asks the referee, and gives the reply, or nothing if the sheet was closed. @param {object} asked */
  const consult = (asked) =>
    new Promise((resolve) =>
      setQuery({
        ...asked,
        key: freshId(),
        reply: (reply) => {
          setQuery(undefined);
          resolve(reply);
        },
      }),
    );

  /** Sends until it is answered or given up. What the referee adds on the way is kept in `body`. */
  async function press(method, path, body) {
    for (let tries = 1; ; tries++) {
      try {
        return await (await send(method, `/game${path}`, body)).json();
      } catch (refusal) {
        if (!refusal.status && tries === 1) continue;
        if (refusal.problem?.code === "dice_needed") {
          const thrown = await consult({ kind: "dice", rolls: refusal.problem.dice });
          if (!thrown) return undefined;
          Object.assign(body, { dice: { ...body.dice, ...thrown.dice }, roll_rest: thrown.rest });
          continue;
        }
        const lost = !refusal.status || refusal.status >= 500;
        const banned = refusal.problem?.code === "refused" && body.action?.force === false;
        if (!(await consult({ kind: "refusal", message: refusal.message, lost, banned }))) return undefined;
        if (banned) body.action = { ...body.action, force: true };
      }
    }
  }

  /**
   * @param {string} path Under /api/game.
   * @param {object} [asked]
   * @param {{method?: string, review?: string}} [how] With `review`, its consequences are shown first, under that title.
   * @returns {Promise<object | undefined>} The receipt, unless it was refused or given up.
   */
  async function ask(path, asked = {}, { method = "POST", review } = {}) {
    // A second tap must not become a second request.
    const same = JSON.stringify([path, asked]);
    if (underWay.has(same)) return undefined;
    underWay.add(same);
    setBusy(true);
    try {
      const body = { ...asked, id: freshId(), game: game.id, seen: game.page.entries, preview: Boolean(review) };
      if (review) {
        const foreseen = await press(method, path, body);
        if (!foreseen || !(await consult({ kind: "review", title: review, receipt: foreseen }))) return undefined;
        body.preview = false;
      }
      const answer = await press(method, path, body);
      if (answer) setReceipt(answer);
      await game.refresh();
      return answer;
    } finally {
      underWay.delete(same);
      setBusy(underWay.size > 0);
    }
  }

  return {
    query,
    receipt,
    busy,
    ask,
    /** An action with `force: false` may be insisted on. @param {object} action */
    act: (action) => ask("/actions", { action }),
    /** For an alert, whose route takes typed dice, or null to roll them. @param {(dice: object | null) => Promise<unknown>} put */
    async withDice(put) {
      for (let dice = {}; ; ) {
        try {
          return await put(dice);
        } catch (refusal) {
          if (refusal.problem?.code !== "dice_needed") throw refusal;
          const thrown = await consult({ kind: "dice", rolls: refusal.problem.dice });
          if (!thrown) throw new Error("The hit is waiting for its dice.");
          dice = thrown.rest ? null : { ...dice, ...thrown.dice };
        }
      }
    },
  };
}
