// Offers the trial to somebody who has set nothing up yet.

import { html } from "../lib/ui.js";

/** @param {{look?: string}} props */
export function TrialOffer({ look = "primary" }) {
  return html`<section class="trial-offer">
    <h3>New here? There is nothing to buy</h3>
    <p>Print three sheets and photograph them with a phone. In ten minutes you have ranges to check with a ruler.</p>
    <a class=${look} href="/try">Try it on a table</a>
  </section>`;
}
