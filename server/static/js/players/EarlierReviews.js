// Links to the released reviews of the games that this phone has played before the present one.

import { useFetched } from "../lib/fetching.js";
import { dayAndTime } from "../lib/format.js";
import { html } from "../lib/ui.js";

/** @param {{edition?: unknown}} props They are listed again whenever `edition` changes. */
export function EarlierReviews({ edition }) {
  const reviews = useFetched("/side/reviews", edition)?.reviews.filter((each) => !each.current) ?? [];
  return (
    reviews.length > 0 &&
    html`<section class="earlier-reviews" aria-label="Earlier games">
      ${reviews.map(
        ({
          game,
          name,
          created_s,
        }) => html`<a key=${game} class="secondary" href="/review?side&${new URLSearchParams({ game })}">
          <span>Review of <bdi>${name}</bdi><small>${dayAndTime(created_s)}</small></span>
        </a>`,
      )}
    </section>`
  );
}
