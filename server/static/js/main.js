// Shows the sign-in or the referee's page, whichever this device is due.

import { get, session } from "./api.js";
import { SignIn } from "./panels/SignIn.js";
import { usePreferences } from "./preferences.js";
import { RefereePage } from "./RefereePage.js";
import { html, render, useEffect, useState } from "./ui.js";

function App() {
  const [role, setRole] = useState(undefined);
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
  return html`<${RefereePage} preferences=${preferences} prefer=${prefer} />`;
}

// Names are measured to keep them apart, so their typeface has to be here first.
document.fonts.load("600 1em Barlow").finally(() => render(html`<${App} />`, document.body));
