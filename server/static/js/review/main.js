// Opens the review from the server: any game's for the referee, and their own for the players.

import { get, send } from "../lib/api.js";
import { Brand } from "../lib/icons.js";
import { html, render } from "../lib/ui.js";
import { usualPaper } from "../lib/paperSizes.js";
import { FILES, showReview } from "./ReviewPage.js";

const query = new URLSearchParams(location.search);
const isSide = query.has("side");

/** @returns {Promise<"/side/review" | `/reviews/${string}`>} */
async function folder() {
  if (isSide) return "/side/review";
  const game = query.get("game") ?? (await get("/games")).games.find((each) => each.current)?.id;
  if (!game) throw new Error("No game is being played. Choose one to review under Game.");
  return `/reviews/${encodeURIComponent(game)}`;
}

async function open() {
  const path = await folder();
  const address = (/** @type {string} */ name) => `/api${path}/${name}?size=${usualPaper()}`;
  await showReview(await get(`${path}/review.json`, { slow: true }), {
    home: isSide ? "/play" : "/",
    files: Object.fromEntries(Object.keys(FILES).map((name) => [name, address(name)])),
    async picture(entry) {
      const response = await send("GET", `${path}/pictures/${entry}`);
      return {
        address: URL.createObjectURL(await response.blob()),
        bounds_in: JSON.parse(response.headers.get("Foretop-Bounds") ?? "null"),
      };
    },
  });
}

const notice = (/** @type {string} */ words) =>
  render(
    html`<main class="card"><header><${Brand} /></header><p role="status">${words}</p><a href=${isSide ? "/play" : "/"}>Back</a></main>`,
    document.body,
  );

notice("Reading the log…");
open().catch((refusal) => notice(refusal.message));
