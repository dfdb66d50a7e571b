// Fires one salvo: it shows the guns that bear, and takes the estimate.

import { ShotHeading } from "/static/js/referee/game/defaultControls.js";
import { classes, html, useLayoutEffect, useRef, useState } from "/static/js/lib/ui.js";
import { Warnings } from "/static/js/referee/game/Results.js";
import { Keypad } from "/static/js/lib/Keypad.js";
import { bareUnit, readLength } from "/static/js/lib/lengths.js";
import { useFetched } from "/static/js/lib/fetching.js";
import { age } from "/static/js/lib/format.js";
import { Pill, capital } from "/static/js/lib/panelParts.js";

/** @type {Record<string, number>} */
const ASPECTS = { "Broadside on": Math.PI / 2, Angled: Math.PI / 4, "End on": 0 };

/** @param {import("./types.js").ShotProps} props */
export function Shot({ play, firer, target, onClose }) {
  const { notation, lengths } = play;
  const aim = /** @type {api.SampsonAim | undefined} */ (
    useFetched(`/game/aim/${firer}/${target}`, `${play.page.entries} ${play.page.floor.map((place) => place.stale)}`)
  );
  const [texts, setTexts] = useState({ estimate: "", tape: "" });
  const [field, setField] = useState(/** @type {keyof typeof texts} */ ("estimate"));
  /** Turrets by index, or "secondary". Until the referee chooses, the rules do. */
  const [chosen, choose] = useState(/** @type {number[] | "secondary" | undefined} */ (undefined));
  const [taping, setTaping] = useState(false);
  const [aspect, setAspect] = useState("Broadside on");
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useLayoutEffect(() => form.current?.[field]?.focus({ preventScroll: true }), [field, taping]);

  const card = play.cardOf(firer);
  if (!card) return null;
  const { sealed } = aim ?? {};
  const unplaced = aim?.range_in === null;
  const unseenS = Math.max(
    ...[firer, target].map((tag) => play.pieceOf(tag)?.at).map((at) => (at?.stale ? (at.age_s ?? 0) : 0)),
  );
  const byHand = taping || unplaced || [firer, target].some((tag) => play.pieceOf(tag)?.at?.stale);
  const bearing = aim?.turrets.filter((index) => sealed?.turrets?.includes(index) ?? true) ?? [];
  const usual =
    sealed?.battery === "secondary" || (!sealed && aim?.secondary && !bearing.length) ? "secondary" : bearing;
  const guns = chosen ?? usual;
  const turrets = guns === "secondary" ? [] : guns;
  const count = guns === "secondary" ? 1 : turrets.reduce((sum, index) => sum + card.mounts[index].guns, 0);
  const toggle = (/** @type {number} */ index) =>
    choose(turrets.includes(index) ? turrets.filter((each) => each !== index) : [...turrets, index]);

  const [estimate_in, tape_in] = [texts.estimate, texts.tape].map((text) => readLength(text, notation));
  const legible =
    (!texts.estimate || Number(estimate_in) >= 0) && (!texts.tape || Number(tape_in) >= 0) && chosen?.length !== 0;
  const ready = aim && legible && (texts.estimate || sealed) && (!unplaced || texts.tape);

  /** @param {string} [verdict] */
  async function fire(verdict) {
    const done = await play.act({
      type: "fire",
      firer,
      target,
      estimate_in,
      battery: guns === "secondary" ? guns : "main",
      turrets: chosen && turrets.length ? turrets : undefined,
      taped_range_in: tape_in,
      target_angle_rad: unplaced && texts.tape ? ASPECTS[aspect] : undefined,
      verdict,
      force: false,
    });
    if (done) onClose();
  }

  /** @param {keyof typeof texts} name @param {(text: string) => string} change */
  const edit = (name, change) => setTexts((before) => ({ ...before, [name]: change(before[name]) }));
  /** @param {keyof typeof texts} name @param {string} label @param {string | null} [hint] */
  function entry(name, label, length_in = NaN, hint = "") {
    const reading = length_in >= 0 ? `${lengths.text(length_in)} · ${lengths.otherwise(length_in)}` : "Not a length";
    return html`<label class=${classes("figure-field", { active: field === name })}>
      <span>${label}</span>
      <input name=${name} aria-label=${label} inputmode="none" autocomplete="off" value=${texts[name]} placeholder=${hint}
        onFocus=${() => setField(name)} onInput=${(/** @type {api.FieldEvent} */ event) => edit(name, () => event.target.value)} />
      <small>${texts[name] ? reading : hint ? "sealed" : bareUnit(notation)}</small>
    </label>`;
  }
  /** @param {number} index @param {{guns: number, fired: boolean}} mount */
  function noteOn(index, mount) {
    if (!mount.guns) return "lost";
    if (mount.fired) return "fired";
    return aim && !aim.turrets.includes(index) ? "masked" : `×${mount.guns}`;
  }
  return html`<form ref=${form} class="slip" aria-label="Shot" onSubmit=${(/** @type {Event} */ event) => {
    event.preventDefault();
    if (ready) fire();
  }}>
    <${ShotHeading} play=${play} firer=${firer} target=${target} onClose=${onClose} />
    <div class="slip-body">
      <p class="true-range">
        <span>
          ${!aim ? "Measuring…" : aim.range_in === null ? "No range. Tape it, or call it." : html`Range <b>${lengths.text(aim.range_in)}</b> ${aim.sigma_in ? lengths.error(aim.sigma_in) : ""}${unseenS > 0 && `, ${age(unseenS)} old`}`}
        </span>
        ${
          (!byHand || taping) &&
          html`<${Pill} pressed=${taping} onClick=${() => {
            setTaping(!taping);
            setField(taping ? "estimate" : "tape");
            edit("tape", () => "");
          }}>Tape or call<//>`
        }
      </p>
      <div class="turrets" role="group" aria-label="Guns">
        ${card.mounts.map(
          ({
            index,
            name,
            ...mount
          }) => html`<${Pill} label=${capital(name)} pressed=${turrets.includes(index)} onClick=${() => toggle(index)}>
            ${capital(name.replace(/ ?turret ?/, " ").trim())}<small>${noteOn(index, mount)}</small>
          <//>`,
        )}
        ${
          card.stats.some((stat) => stat.key === "secondary" && stat.value) &&
          html`<${Pill} label="Secondary" pressed=${guns === "secondary"} onClick=${() => choose(guns === "secondary" ? bearing : "secondary")}>
            Second.<small>×1</small>
          <//>`
        }
      </div>
      <${Warnings} warnings=${[guns !== "secondary" && aim?.obstacle, ...(aim?.warnings ?? [])].filter(Boolean)} />
      <div class="figure-fields">
        ${entry("estimate", "Estimate", estimate_in, sealed && lengths.text(sealed.estimate_in))}
        ${byHand && entry("tape", "Taped range", tape_in)}
      </div>
      ${
        unplaced &&
        texts.tape &&
        html`<div class="turrets" role="group" aria-label="How the target lies">
          ${Object.keys(ASPECTS).map((each) => html`<${Pill} pressed=${each === aspect} onClick=${() => setAspect(each)}>${each}<//>`)}
        </div>`
      }
    </div>
    <${Keypad} layout=${notation === "metric" ? "metric" : "imperial"} onEdit=${(/** @type {(text: string) => string} */ change) => edit(byHand ? field : "estimate", change)} />
    <div class="buttons-row">
      ${
        byHand &&
        ["short", "hit", "over"].map(
          (verdict) =>
            html`<button type="button" class="secondary" disabled=${!legible} onClick=${() => fire(verdict)}>${capital(verdict)}</button>`,
        )
      }
      <button class="primary" aria-label="Fire" disabled=${!ready || play.busy}>
        Fire${!byHand && count > 0 && ` ${count} gun${count > 1 ? "s" : ""}`}
      </button>
    </div>
  </form>`;
}
