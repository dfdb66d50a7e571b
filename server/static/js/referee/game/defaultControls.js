// The referee's controls for a rule set that describes its own orders. One with pages may replace any of these.

import { RADIANS } from "../../lib/geometry.js";
import { Order } from "../../lib/orders/Order.js";
import { Badge, Icon } from "../../lib/icons.js";
import { html, useState } from "../../lib/ui.js";
import { useFetched } from "../../lib/fetching.js";
import { TaskList, Heading, Pill } from "../../lib/panelParts.js";

/** @import * as api from "../../lib/types.js" */
/** @import {Play} from "./playContext.js" */

const isOverride = (/** @type {api.Order} */ order) => order.action.type === "set_card";
const keyOf = (/** @type {api.Order} */ order) => `${order.title} ${order.ship} ${order.note}`;

/** Panels by title, which keep what has been typed while the game moves on. */
const panels = new Map();
/** @param {number | null} ship @param {string} title */
function keptPanel(ship, title) {
  const key = `${ship} ${title}`;
  if (!panels.has(key)) {
    panels.set(key, (/** @type {{play: Play, onDone: () => void}} */ { play, onDone }) => {
      const order = play.view.orders.find((each) => each.ship === ship && each.title === title);
      const send = async (/** @type {object} */ action) => (await play.act(action)) && onDone();
      return order && html`<${Order} order=${order} notation=${play.notation} titled=${false} onSend=${send} />`;
    });
  }
  return panels.get(key);
}

/** Panels for rulings that belong to no one ship, by title. @param {Play} play */
export const rulings = ({ view }) =>
  Object.fromEntries(
    view.orders.filter((each) => each.ship === null && !each.due).map(({ title }) => [title, keptPanel(null, title)]),
  );

/** The fields that a correction offers, by action, even where the entry left them empty. */
export const CORRECTABLE = {};

/** @param {Play} play @param {api.Card} card @returns {{title: string, Panel: Function, repeats?: boolean}[]} */
export const ordersFor = ({ view }, { tag }) =>
  view.orders
    .filter((each) => each.ship === tag && !isOverride(each))
    .map(({ title }) => ({ title, Panel: keptPanel(tag, title) }));

/** @param {Play} play @param {api.Card} card */
export const targetsFor = (play, { tag }) => (play.view.targets[tag] ?? []).map(play.pieceOf);

/** The ship that a tapped piece stands for. @param {Play} _ @param {number} tag */
export const shipFor = (_, tag) => tag;

/** @param {{play: Play, card: api.Card, onDone: () => void}} props */
export function Override({ play, card, onDone }) {
  return html`<${keptPanel(card.tag, "Override")} play=${play} onDone=${onDone} />`;
}

/** The orders that play is waiting for, and those of a side rather than a ship. @param {{play: Play}} props */
export function Due({ play }) {
  const { orders } = play.view;
  const named = (order) =>
    order.ship === null ? order : { ...order, note: `${play.nameOf(order.ship)}. ${order.note}` };
  const form = (order) =>
    html`<${Order} key=${keyOf(order)} order=${named(order)} notation=${play.notation} onSend=${play.act} />`;
  const ofSides = orders.filter((each) => !each.due && each.ship === null && "side" in each.action);
  return html`<${TaskList} title="Due now" rows=${[...orders.filter((each) => each.due), ...ofSides].map(form)} />`;
}

/** The turn's other business, which these rules put under `Due`. */
export const Chores = undefined;

/** All that one ship could do to another. @param {{play: Play, firer: number, target: number, onClose: () => void}} props */
export function Shot({ play, firer, target, onClose }) {
  const aim = useFetched(`/game/aim/${firer}/${target}`, play.page.entries);
  const [taping, setTaping] = useState(false);
  const { lengths } = play;
  const name = (/** @type {number} */ tag) =>
    html`<${Badge} livery=${play.pieceOf(tag).livery} /><bdi>${play.nameOf(tag)}</bdi>`;
  const send = async (/** @type {object} */ action) => (await play.act(action)) && onClose();
  const degrees = Math.round((aim?.relative_bearing_rad ?? 0) / RADIANS);
  const orders = [...(aim?.orders ?? [])].sort((one, other) => Number(!other.obstacle) - Number(!one.obstacle));
  return html`<section class="slip" aria-label="Shot">
    <${Heading} label="Cancel the shot" onClose=${onClose}>${name(firer)}<${Icon} name="arrow" />${name(target)}<//>
    <p class="true-range">
      <span>
        ${!aim && "Measuring…"}${aim?.range_in === null && "No range. Tape it."}
        ${
          aim?.range_in >= 0 &&
          aim.range_in !== null &&
          html`Range <b>${lengths.text(aim.range_in)}</b> ${aim.sigma_in > 0 && lengths.error(aim.sigma_in)} · ${Math.abs(degrees)}° to ${degrees < 0 ? "port" : "starboard"}`
        }
      </span>
      ${orders.length > 0 && html`<${Pill} pressed=${taping} onClick=${() => setTaping(!taping)}>Tape it<//>`}
    </p>
    ${aim && !orders.length && html`<p class="aside">${aim.obstacle ?? "She has nothing to use against that."}</p>`}
    ${orders.map((order) => html`<${Order} key=${keyOf(order)} order=${order} notation=${play.notation} taping=${taping} onSend=${send} />`)}
  </section>`;
}
