// Listing, resuming and starting games.

import { get, send } from "../api.js";
import { Icon } from "../panels/icons.js";
import { Sheet } from "../panels/Sheet.js";
import { html, useEffect, useState } from "../ui.js";
import { Briefing } from "./Briefing.js";
import { draftFrom, newRequestId, refitted } from "./draft.js";
import { Door, Problem } from "../panels/fields.js";
import { keepDraft, keptDraft } from "./kept.js";
import { NewGame } from "./NewGame.js";

/** @import {Hall} from "./draft.js" */

async function load() {
  const [options, { games }, chart, state] = await Promise.all(
    ["/games/options", "/games", "/chart", "/state"].map(get),
  );
  return { hall: { ...options, chart, positions: state.pieces }, games };
}

/** @param {{onClose: () => void}} props */
export function GamesSheet({ onClose }) {
  const [loaded, setLoaded] = useState(undefined);
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const [page, setPage] = useState({});
  const [requestId] = useState(newRequestId);
  const refresh = () => {
    setProblem("");
    load().then(setLoaded, (refusal) => setProblem(refusal.message));
  };
  useEffect(refresh, []);

  /** Resolves to the refusal, if there is one. @param {string} method @param {string} path @param {object} body */
  async function takeUp(method, path, body) {
    setBusy(true);
    try {
      await send(method, path, body);
      onClose();
      return "";
    } catch (refusal) {
      return refusal.message;
    } finally {
      setBusy(false);
    }
  }
  // A second try after a lost answer must not start a second game.
  const start = (/** @type {{rules: string}} */ body) =>
    takeUp("POST", "/games", { ...body, id: `${requestId}/${body.rules}/${"sample" in body}` });
  const home = () => setPage({});

  function content() {
    if (!loaded) {
      return html`<div class="games-page">
        ${problem ? html`<${Problem} text=${problem} />` : html`<p class="aside" role="status">Fetching the games…</p>`}
        ${problem && html`<button class="secondary" onClick=${refresh}>Try again</button>`}
      </div>`;
    }
    const { hall, games } = loaded;
    if (page.briefing) {
      return html`<${Briefing} hall=${hall} onBack=${home} onCopy=${(setup, settings) => {
        const rules = hall.rules.find((each) => each.name === setup.rules);
        keepDraft(rules.name, draftFrom(hall, rules, setup, settings));
        setPage({ rules });
      }} />`;
    }
    if (page.rules) {
      const { rules } = page;
      const kept = keptDraft(rules.name);
      const first = kept ? refitted(hall, kept) : draftFrom(hall, rules);
      return html`<${NewGame} hall=${hall} rules=${rules} first=${first}
        busy=${busy} onChange=${(draft) => keepDraft(rules.name, draft)} onStart=${start} onBack=${home} />`;
    }
    return html`<div class="games-page">
      <${Problem} text=${problem} />
      <${Offers} hall=${hall} playing=${games.some((game) => game.current)} busy=${busy}
        onChoose=${(rules) => setPage({ rules })} onStart=${(body) => start(body).then(setProblem)} />
      <${Saved} hall=${hall} games=${games} busy=${busy} onBrief=${() => setPage({ briefing: true })} onPlay=${onClose}
        onResume=${(game) => takeUp("PUT", "/games/current", { game }).then(setProblem)} />
    </div>`;
  }
  const title = page.rules?.title ?? (page.briefing ? "Briefing" : "Games");
  return html`<${Sheet} title=${title} onClose=${onClose}><div class="games forms">${content()}</div><//>`;
}

/** @param {{hall: Hall, playing: boolean, busy: boolean, onChoose: Function, onStart: Function}} props */
function Offers({ hall, playing, busy, onChoose, onStart }) {
  const hasFleet = hall.pieces.length > 0;
  const ruleSets = hall.rules.filter((rules) => rules.name !== "measuring");
  return html`<section>
    <h3>Start a game</h3>
    ${
      !hasFleet &&
      html`<p class="aside">There is no fleet yet. List your ships in <code>fleet.csv</code>, or rehearse first.</p>`
    }
    <div class="form-list">
      ${ruleSets.map(
        (rules) => html`<${Door} title=${rules.title} note="Referee the whole battle: guns, damage, dice and turns"
          disabled=${busy || !hasFleet} onClick=${() => onChoose(rules)} />`,
      )}
      <${Door} title="Measuring only" note="Ranges, torpedo alerts and a turn counter, for any rules" icon="play"
        disabled=${busy || !hasFleet} onClick=${() => onStart({ rules: "measuring" })} />
      ${
        !hall.chart.demo &&
        ruleSets.map(
          (rules) => html`<${Door} title="Rehearse ${rules.title}" icon="play" disabled=${busy}
            note="A sample battle on the chart, with no camera" onClick=${() => onStart({ rules: rules.name, sample: true })} />`,
        )
      }
    </div>
    ${playing && html`<p class="aside">The present game is kept, and can be resumed.</p>`}
  </section>`;
}

/** @param {{hall: Hall, games: any[], busy: boolean, onResume: Function, onPlay: Function, onBrief: Function}} props */
function Saved({ hall, games, busy, onResume, onPlay, onBrief }) {
  return html`<section>
    <h3>Saved games</h3>
    ${games.length === 0 && html`<p class="aside">None yet. Every game is saved as it is played.</p>`}
    <div class="form-list">
      ${games.map((game) => {
        const title = hall.rules.find((rules) => rules.name === game.rules)?.title ?? game.rules;
        const stage = game.over ? "finished" : game.turn ? `turn ${game.turn}` : "not begun";
        const day = new Date((game.played_s ?? game.created_s) * 1000).toLocaleString(undefined, {
          dateStyle: "medium",
          timeStyle: "short",
        });
        const facts = [game.name && title, stage, day].filter(Boolean).join(" · ");
        return html`<div class="games-saved" key=${game.id} aria-current=${game.current}>
          <span><bdi>${game.name || title || game.id}</bdi><small>${game.trouble ?? facts}</small></span>
          ${game.trouble && html`<${Icon} name="warning" />`}
          ${game.current && game.rules !== "measuring" && html`<button class="secondary" onClick=${onBrief}>Briefing</button>`}
          ${
            game.current
              ? html`<button class="primary" onClick=${onPlay}>Play on</button>`
              : !game.trouble &&
                html`<button class="secondary" disabled=${busy} onClick=${() => onResume(game.id)}>
                  ${game.over ? "Open" : "Resume"}
                </button>`
          }
        </div>`;
      })}
    </div>
  </section>`;
}
