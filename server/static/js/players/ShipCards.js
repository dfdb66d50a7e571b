// Shows the cards of a side's own ships.

import { DamageBoxes } from "../lib/orders/DamageBoxes.js";
import { classes, html } from "../lib/ui.js";
import { useOrders } from "./sendOrders.js";

/** @param {api.Card} card @param {string} key */
export const statOf = (card, key) => card.stats.find((stat) => stat.key === key)?.value ?? 0;

/** @param {{view: api.SideView, lengths: api.Ruler, CardFooter?: Function}} props */
export function Cards({ view, lengths, CardFooter }) {
  if (!view.cards.length) return html`<p class="nothing">Your side has no ships in this game.</p>`;
  return html`<div class="plates">${view.cards.map((card) => html`<${Card} key=${card.tag} card=${card} lengths=${lengths} CardFooter=${CardFooter} />`)}</div>`;
}

/** @param {{card: api.Card, children?: unknown}} props */
export function Nameplate({ card, children }) {
  return html`<header>
    <div>
      <h2><bdi>${card.name}</bdi></h2>
      <p class="aside kind">${[card.type, card.player, card.division].filter(Boolean).join(" · ")}</p>
    </div>
    ${children}
  </header>`;
}

/** @param {{card: api.Card, lengths: api.Ruler, CardFooter?: Function}} props */
function Card({ card, lengths, CardFooter }) {
  const { give, problem, dice } = useOrders();
  if (["sunk", "gone"].includes(card.status))
    return html`<article class="plate sunk" aria-label=${card.name}><${Nameplate} card=${card}><b>${card.status === "sunk" ? "Sunk" : "Gone"}</b><//></article>`;
  // A rule set lists first the figure that sinks a ship, if it has one.
  const life = card.stats[0]?.full ? card.stats[0] : undefined;
  const stats = card.stats.filter((stat) => stat !== life);
  /** @param {api.Stat} stat @param {number} value */
  const show = (stat, value) => (stat.is_length ? lengths.signed(value) : value);
  const isEffect = (/** @type {string} */ text) => card.effects.some((effect) => effect.text === text);
  return html`<article class="plate" aria-label=${card.name}>
    <${Nameplate} card=${card}>
      ${life && html`<p class="life"><b>${life.value}</b> of ${life.full} ${life.label}</p>`}
    <//>
    ${life?.full && html`<progress class=${classes("", { low: life.value * 3 < life.full })} max=${life.full} value=${life.value} aria-hidden="true" />`}
    <ul class="limits">${card.limits.map((text) => html`<li class=${classes("", { warning: isEffect(text) })}>${text}</li>`)}</ul>
    <${DamageBoxes} rows=${card.boxes} onMark=${give} />${problem}${dice}
    <dl>
      ${stats.map((stat) => html`<div><dt>${stat.label}</dt><dd>${show(stat, stat.value)}${stat.full !== null && stat.value < stat.full && html` <s>${show(stat, stat.full)}</s>`}</dd></div>`)}
    </dl>
    ${CardFooter && html`<${CardFooter} card=${card} />`}
  </article>`;
}
