import { send } from "./api.js";
import { html, useEffect, useState } from "./ui.js";
import { Brand } from "./icons.js";

const EXPIRED = "That link has expired or been used. Type the passphrase, or ask for a new link.";

/** @param {{onSignedIn: (role: string) => void}} props */
export function SignIn({ onSignedIn }) {
  const [problem, setProblem] = useState(location.hash === "#link-expired" ? EXPIRED : "");
  const [busy, setBusy] = useState(false);
  useEffect(() => history.replaceState(null, "", "/"), []);

  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function submit(event) {
    event.preventDefault();
    const passphrase = new FormData(event.currentTarget).get("passphrase");
    setBusy(true);
    try {
      onSignedIn((await (await send("POST", "/session", { passphrase })).json()).role);
    } catch (refusal) {
      setProblem(/** @type {Error} */ (refusal).message);
      setBusy(false);
    }
  }

  return html`
    <main class="card">
      <${Brand} />
      <h2>For the referee’s eyes</h2>
      <p>This page shows true ranges. Players, you will have to guess.</p>
      <form onSubmit=${submit}>
        <label for="passphrase">Passphrase</label>
        <input id="passphrase" name="passphrase" required maxlength="200" autofocus placeholder="four words"
          autocapitalize="none" autocomplete="off" spellcheck=${false} enterkeyhint="go" />
        ${problem && html`<p class="warning" role="alert">${problem}</p>`}
        <button class="primary" disabled=${busy}>Sign in</button>
      </form>
      <p class="aside">
        Foretop showed the passphrase when it first started. You can also scan the QR code that it prints, or
        make a new passphrase with <code>foretop serve --new-passphrase</code>.
      </p>
    </main>
  `;
}
