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

/** A phone's game goes into the address, so that a reload or a picture still finds it once another is joined. */
async function ownGame() {
  const game = query.get("game") ?? (await get("/side/reviews")).reviews[0]?.game;
  if (!game) throw new Error("The review opens when the referee releases it.");
  const which = new URLSearchParams({ game });
  history.replaceState(history.state, "", `?side&${which}${location.hash}`);
  return which;
}

/** The pages may show no picture from a data URL. @param {string} dataUrl */
function shown(dataUrl) {
  const bytes = Uint8Array.from(atob(dataUrl.split(",")[1]), (letter) => letter.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
}

async function open() {
  const [path, which] = [await folder(), isSide ? await ownGame() : ""];
  const address = (/** @type {string} */ name) => `/api${path}/${name}?size=${usualPaper()}${which && `&${which}`}`;
  await showReview(await get(`${path}/review.json?${which}`, { slow: true }), {
    home: isSide ? "/play" : "/",
    files: Object.fromEntries(Object.keys(FILES).map((name) => [name, address(name)])),
    async report() {
      const { report, charts } = await (
        await send("GET", `${path}/report.json?${which}`, undefined, { slow: true })
      ).json();
      return { report, charts: Object.fromEntries(Object.keys(charts).map((name) => [name, shown(charts[name])])) };
    },
    async picture(entry) {
      const response = await send("GET", `${path}/pictures/${entry}?${which}`);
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
