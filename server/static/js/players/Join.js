// A phone that is not on a side.

import { get, send } from "../lib/api.js";
import { Brand } from "../lib/icons.js";
import { html, useEffect, useState } from "../lib/ui.js";

const LOOK_AGAIN_MS = 3000;

/** @param {{title: string, children: unknown}} props */
export function Notice({ title, children }) {
  return html`<main class="card">
    <${Brand} />
    <h2>${title}</h2>
    <p>${children}</p>
    <p class="aside">Phones are optional: you can always tell the referee. Anybody may <a href="/board">watch the board</a>.</p>
  </main>`;
}

/** @param {{sideKey: string, name?: string, onDone: (name?: string) => void}} props */
export function Join({ sideKey, name, onDone }) {
  const [refusal, setRefusal] = useState(undefined);
  const [busy, setBusy] = useState(false);

  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function submit(event) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("name")).trim();
    setBusy(true);
    await send("POST", "/side", { key: sideKey, name: typed }).then(() => onDone(typed), setRefusal);
    setBusy(false);
  }

  return html`<main class="card">
    <${Brand} />
    <h2>Welcome aboard</h2>
    <p>This phone will show your side’s ships and carry your orders to the referee in secret.</p>
    <form onSubmit=${submit}>
      <label for="name">Your name</label>
      <input id="name" name="name" defaultValue=${name} required pattern=".*\\S.*" maxlength="40" autofocus
        autocomplete="given-name" enterkeyhint="go" />
      ${refusal && html`<p class="warning" role="alert">${refusal.message}</p>`}
      <button class="primary" disabled=${busy}>Join</button>
      ${refusal?.status === 401 && html`<button type="button" class="secondary" onClick=${() => onDone()}>Carry on without it</button>`}
    </form>
  </main>`;
}

/** @param {{side?: string}} props The side that this phone was last on, unless it left by choice. */
export function NotJoined({ side }) {
  const [board, setBoard] = useState(undefined);
  useEffect(() => {
    // Polled, since the board's few streams are for projectors.
    const look = () => get("/board").then(setBoard, () => {});
    look();
    const timer = setInterval(look, LOOK_AGAIN_MS);
    return () => clearInterval(timer);
  }, []);

  if (!board) return null;
  if (!board.game)
    return html`<${Notice} title="No game is being played">When the referee starts one, scan your side’s QR code.<//>`;
  if (!side)
    return html`<${Notice} title="Join a side">Ask the referee for your side’s QR code, and scan it with this phone’s camera.<//>`;
  return html`<${Notice} title=${`This phone is no longer on ${side}`}>
    The referee has removed it, or has taken up another game. To join again, scan your side’s QR code.
  <//>`;
}
