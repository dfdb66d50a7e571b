// Shows where this turn's depth charges and missed salvos fell, and guides a hand to a splash.

import { distance, line } from "/static/js/lib/geometry.js";
import { Pill } from "/static/js/lib/panelParts.js";
import { html } from "/static/js/lib/ui.js";
import { salvoIn } from "/static/js/referee/game/Results.js";

/** @import {Play} from "./types.js" */

/** @param {{play: Play, screen: (point_in: api.Point) => api.Point}} props */
export function Marks({ play, screen }) {
  const runs = play.lines
    .filter((each) => each.turn === play.view.public.turn && each.standing === "stands")
    .flatMap((each) => each.results.flatMap((result) => result.facts))
    .filter((fact) => fact.fact === "depth_charge_run")
    .filter((run) => run.points_in.length);
  return html`
    ${runs.map(({ points_in }) => html`<path class="attack" d="${line(points_in.map(screen))}h0" />`)}
    ${play.view.salvos.map(
      ({ splash_in }) =>
        splash_in &&
        html`<g class="splash" transform="translate(${screen(splash_in).join(" ")})"><circle r="6" /><circle r="2" /></g>`,
    )}
  `;
}

/** @param {{play: Play, line: api.LogLine}} props */
export function SplashButton({ play, line: { results } }) {
  const salvo = salvoIn(results);
  if (!salvo?.splash_in) return null;
  const { target, verdict, splash_in, target_in } = salvo;
  const way = `${verdict === "short" ? "short of" : "beyond"} ${play.nameOf(target)}’s mast`;
  const hint = target_in
    ? `${play.lengths.text(distance(splash_in, target_in))} ${way}, on the line of fire.`
    : undefined;
  return html`<${Pill} onClick=${() => play.setGuide({ title: "Splash marker", point_in: splash_in, hint })}>Place the splash<//>`;
}
