// Lists the orders that the rules allow this side just now.

import { useChoice } from "../lib/choosing.js";
import { Pill } from "../lib/panelParts.js";
import { Order } from "../lib/orders/Order.js";
import { Sheet } from "../lib/Sheet.js";
import { html } from "../lib/ui.js";
import { useOrders } from "./sendOrders.js";

/** Tells orders apart, though their dice and ranges change as ships move. @param {api.Order} order */
const keyOf = ({ ship, title, action }) => JSON.stringify([ship, title, action.target]);

/** @param {{view: api.SideView, chart: api.PlayersChart, lengths: api.Ruler}} props */
export function Orders({ view, chart, lengths }) {
  const { give, problem, dice, forget } = useOrders();
  const { turn, outcome } = view.public;
  // The dice take the sheet's place for good.
  const [open, choose] = useChoice((/** @type {{key: string, turn: number}} */ chosen) =>
    dice || chosen.turn !== turn ? undefined : chart.orders.find((order) => keyOf(order) === chosen.key),
  );
  /** @param {api.Order} order */
  function show(order) {
    forget();
    choose({ key: keyOf(order), turn });
  }
  const send = async (/** @type {object} */ action) => (await give(action)) && choose(undefined);
  const groups = [{ tag: null, name: view.side }, ...view.cards]
    .map(({ tag, name }) => ({ tag, name, orders: chart.orders.filter((order) => order.ship === tag) }))
    .filter(({ orders }) => orders.length)
    .sort((one, other) => Number(other.orders.some(({ due }) => due)) - Number(one.orders.some(({ due }) => due)));
  const idle = outcome
    ? "The game is over."
    : turn
      ? "Your ships have nothing to do just now, or nothing in reach."
      : "Orders open with the first turn.";
  return html`
    ${!groups.length && html`<p class="nothing">${idle}</p>`}
    <div class="refused">${!open && problem}</div>
    <div class="plates">
      ${groups.map(
        ({ tag, name, orders }) => html`<article key=${tag} class="plate" aria-label=${name}>
          <h2><bdi>${name}</bdi></h2>
          <div class="pills">
            ${orders.map(
              (order) => html`<${Pill} strong=${order.due} label=${order.title} onClick=${() => show(order)}>
                <bdi>${order.title}</bdi>${order.note && html`<small>${order.note}</small>`}
              <//>`,
            )}
          </div>
        </article>`,
      )}
    </div>
    ${
      open &&
      html`<${Sheet} title=${groups.find(({ tag }) => tag === open.ship)?.name} onClose=${() => choose(undefined)}>
        <div class="stack"><${Order} order=${open} notation=${lengths.notation} onSend=${send} />${problem}</div>
      <//>`
    }
    ${dice}
  `;
}
