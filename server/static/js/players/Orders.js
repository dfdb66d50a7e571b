// Lists the orders that the rules allow this side just now.

import { Pill } from "../lib/panelParts.js";
import { Order } from "../lib/orders/Order.js";
import { Sheet } from "../lib/Sheet.js";
import { html, useState } from "../lib/ui.js";
import { useOrders } from "./sendOrders.js";

/** @param {{view: api.SideView, chart: api.PlayersChart, lengths: api.Ruler}} props */
export function Orders({ view, chart, lengths }) {
  const [chosen, choose] = useState(/** @type {api.Order | undefined} */ (undefined));
  const { give, problem } = useOrders();
  const { turn, outcome } = view.public;
  const open = chart.orders.find(({ ship, title }) => ship === chosen?.ship && title === chosen.title);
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
    <div class="plates">
      ${!open && problem}
      ${groups.map(
        ({ tag, name, orders }) => html`<article key=${tag} class="plate" aria-label=${name}>
          <h2><bdi>${name}</bdi></h2>
          <div class="pills">
            ${orders.map(
              (order) => html`<${Pill} strong=${order.due} label=${order.title} onClick=${() => choose(order)}>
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
  `;
}
