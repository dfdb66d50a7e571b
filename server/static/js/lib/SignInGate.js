// Shows the sign-in or one of the referee's pages, whichever this device is due.

import { get, session } from "./api.js";
import { SignIn } from "./SignIn.js";
import { usePreferences } from "./preferences.js";
import { html, render, useEffect, useState } from "./ui.js";

/** @param {{Page: (props: api.Preferring) => unknown}} props */
function Gate({ Page }) {
  const [role, setRole] = useState(/** @type {api.Session["role"] | undefined} */ (undefined));
  const [preferences, prefer] = usePreferences();
  useEffect(() => {
    session.addEventListener("signed-out", () => setRole(null));
    get("/session").then(
      (answer) => setRole(answer.role),
      () => setRole(null),
    );
  }, []);

  if (role === undefined) return null;
  if (role === null) return html`<${SignIn} onSignedIn=${setRole} />`;
  return html`<${Page} preferences=${preferences} prefer=${prefer} />`;
}

/** @param {(props: api.Preferring) => unknown} Page */
export function openForReferee(Page) {
  // Names are measured to keep them apart, so their typeface has to be here first.
  document.fonts.load("600 1em Barlow").finally(() => render(html`<${Gate} Page=${Page} />`, document.body));
}
