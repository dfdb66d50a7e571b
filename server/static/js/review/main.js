// The review as the server gives it: any game's to the referee, and their own to the players.

import { get, send } from "../lib/api.js";
import { Brand } from "../lib/icons.js";
import { html, render } from "../lib/ui.js";
import { usualPaper } from "../lib/paperSizes.js";
import { showReview } from "./ReviewPage.js";

const query = new URLSearchParams(location.search);
const isSide = query.has("side");

async function folder() {
  if (isSide) return "/side/review";
  const game = query.get("game") ?? (await get("/games")).games.find((each) => each.current)?.id;
  if (!game) throw new Error("No game is being played. Choose one to review under Game.");
  return `/reviews/${encodeURIComponent(game)}`;
}

async function open() {
  const path = await folder();
  const address = (name) => `/api${path}/${name}?size=${usualPaper()}`;
  const names = [
    "review.html",
    "chart.pdf",
    "chart.svg",
    "chart.png",
    "tracks.csv",
    "tracks.json",
    "events.csv",
    "events.json",
  ];
  await showReview(await get(`${path}/review.json`, { slow: true }), {
    home: isSide ? "/play" : "/",
    files: Object.fromEntries(names.map((name) => [name, address(name)])),
    async picture(entry) {
      const response = await send("GET", `${path}/pictures/${entry}`);
      return {
        address: URL.createObjectURL(await response.blob()),
        bounds_in: JSON.parse(response.headers.get("Foretop-Bounds")),
      };
    },
  });
}

const notice = (words) =>
  render(
    html`<main class="card"><header><${Brand} /></header><p role="status">${words}</p><a href=${isSide ? "/play" : "/"}>Back</a></main>`,
    document.body,
  );

notice("Reading the log…");
open().catch((refusal) => notice(refusal.message));
