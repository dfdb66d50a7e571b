// Tags that are not being measured: flags over the chart, a list, and one tag's cause and cure with a close-up.

import { age } from "../../lib/format.js";
import { usePicture } from "../../lib/livePicture.js";
import { html, useRef, useState } from "../../lib/ui.js";
import { useAction, useSettled } from "../../lib/buttons.js";
import { Icon } from "../../lib/icons.js";
import { Sheet } from "../../lib/Sheet.js";

/** @import {Piece, Problem} from "../../lib/types.js" */
/** @typedef {{problems: Problem[], onOpen: (tag: number) => void}} Listing */

const MOST_FLAGS = 2;

/**
 * Somebody always stands over something, so most problems get only a small flag. A doubled tag, or the piece that
 * the referee has just tapped, is explained in full.
 * @param {Listing & {picked: (number | undefined)[], onMore: () => void}} props
 */
export function ProblemFlags({ problems, picked, onOpen, onMore }) {
  const tapped = picked.map((tag) => problems.find((each) => each.tag === tag && !each.excused)).filter(Boolean);
  const told = tapped.at(-1) ?? problems.find((each) => each.cause === "twice");
  const rest = problems.filter((each) => each.pressing && each !== told);
  const flagged = rest.slice(0, rest.length > MOST_FLAGS ? MOST_FLAGS - 1 : MOST_FLAGS);
  return html`
    ${
      told &&
      html`<p class="warning explained">
        <span><b>${told.finding}</b> ${told.cure}</span>
        ${
          told.places.length > 0 &&
          html`<button aria-label="Look at ${told.name}" onClick=${() => onOpen(told.tag)}><${Icon} name="picture" />Look</button>`
        }
      </p>`
    }
    ${
      rest.length > 0 &&
      html`<p class="flags">
        ${flagged.map(
          ({
            tag,
            name,
            label,
          }) => html`<button key=${tag} aria-label="Why: ${name} ${label}" onClick=${() => onOpen(tag)}>
            <bdi>${name}</bdi> <span>${label}</span><${Icon} name="next" />
          </button>`,
        )}
        ${
          rest.length > flagged.length &&
          html`<button onClick=${onMore}><span>${rest.length - flagged.length} more</span><${Icon} name="next" /></button>`
        }
      </p>`
    }
  `;
}

/** Those that are normal in a game are folded away. @param {Listing & {pieces: Piece[]}} props */
export function ProblemList({ problems, pieces, onOpen }) {
  function row(/** @type {Problem} */ { tag, name, label, cause }) {
    const at = pieces.find((piece) => piece.tag === tag)?.at;
    return html`<button class="row problem-row" key=${tag} onClick=${() => onOpen(tag)}>
      <bdi>${name}</bdi><small>${label}${at && cause !== "twice" && ` · ${age(at.age_s)}`}</small><${Icon} name="next" />
    </button>`;
  }
  const [pressing, others] = [true, false].map((wanted) => problems.filter((each) => each.pressing === wanted));
  return html`<div class="problem-list">
    ${pressing.length ? pressing.map(row) : html`<p class="aside">Nothing on the floor needs your attention.</p>`}
    ${
      others.length > 0 &&
      html`<details><summary>Not seen yet, or out of play (${others.length})</summary>${others.map(row)}</details>`
    }
  </div>`;
}

/**
 * It stays open on its own tag whatever happens, so that the referee sees a cure work and no button changes its
 * meaning under a thumb.
 * @param {{tag: number, problems: Problem[], pieces: Piece[], watching: boolean, north: number, onClose: () => void}} props
 */
export function ProblemSheet({ tag, problems, pieces, watching, north, onClose }) {
  const problem = problems.find((each) => each.tag === tag);
  const piece = pieces.find((each) => each.tag === tag);
  const name = useRef(problem?.name ?? piece?.name ?? `Tag ${tag}`).current;
  const [act, refusal] = useAction();
  const ready = useSettled();
  const hidden = piece?.at?.state === "hidden" && problem?.cause !== "twice";
  return html`<${Sheet} title=${name} onClose=${onClose} guarded>
    <div class="problem">
      ${
        problem
          ? html`
            ${
              problem.places.length > 0 &&
              html`<div class="close-ups">
                ${problem.places.map((_, place) => html`<${CloseUp} key=${place} tag=${tag} place=${place} north=${north} />`)}
              </div>`
            }
            <h3 role="status">${problem.finding}</h3>
            <p>${problem.cure}</p>
            ${
              hidden &&
              html`<p class="aside">It was last seen ${age(piece.at.age_s)} ago, and keeps that place meanwhile.</p>
                <button class="secondary" disabled=${!ready} onClick=${() => act("DELETE", `/pieces/${tag}`)}>It has left the floor</button>
                ${refusal}`
            }`
          : html`<${Outcome} name=${name} piece=${piece} watching=${watching} />`
      }
    </div>
  <//>`;
}

/** What became of a problem that is no longer reported. @param {{name: string, piece?: Piece, watching: boolean}} props */
function Outcome({ name, piece, watching }) {
  if (!watching) {
    return html`<p class="outcome" role="status"><${Icon} name="warning" />Nothing is being measured just now.</p>`;
  }
  const words = piece?.at ? "is being measured again" : piece?.gone ? "is off the floor" : "is no longer in view";
  return html`<p class="outcome cured" role="status"><${Icon} name="tick" /><span><bdi>${name}</bdi> ${words}.</span></p>`;
}

/** It lies the same way up as the chart. @param {{tag: number, place: number, north: number}} props */
function CloseUp({ tag, place, north }) {
  const [failed, setFailed] = useState(false);
  const picture = usePicture(`/problems/${tag}/${place}.jpg`, () => setFailed(true));
  return html`<div class="close-up">
    ${
      picture
        ? html`<svg viewBox="-50 -50 100 100" preserveAspectRatio="xMidYMid slice" role="img"
            aria-label="What the camera sees there now">
            <image href=${picture} x="-50" y="-50" width="100" height="100" transform="rotate(${north})" />
            <circle class="edge" r="22" /><circle r="22" />
          </svg>`
        : html`<p class="aside">${failed ? "The camera has sent no close-up." : "Asking the camera…"}</p>`
    }
  </div>`;
}
