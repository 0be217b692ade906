// A guest asks for a review, and the host's screen says so until it is answered.

import { post, remove } from "./api.js";
import { byId, clock, h, redraw } from "./dom.js";
import { listen } from "./events.js";
import { action, openDialog, toast } from "./feedback.js";

const BEFORE_S = 10;

export async function askForReview() {
  await post("/api/reviews");
  toast("Asked. It shows on the host’s screen.");
}

/**
 * The moments before they asked, however long ago that is by now.
 * @param {Json} request
 * @param {boolean} filmed
 */
async function look({ name, game_id: gameId, t }, filmed) {
  const replay = `/library/${encodeURIComponent(gameId)}?t=${Math.max(0, t - BEFORE_S)}`;
  await remove("/api/reviews");
  if (!filmed) return location.assign(replay);
  const clip = (await import("./finish/clip.js")).loopClip(gameId, t - BEFORE_S, t);
  const content = h("div", { class: "stack" }, clip.element, h("a", { href: replay }, "Open the replay here"));
  openDialog(`Review for ${name}`, content, { wide: true }).addEventListener("close", clip.stop);
}

export function showReviewRequests() {
  let filmed = false;
  /** @param {Json[]} reviews */
  const notice = (reviews) =>
    reviews.length > 0 &&
    h("div", { class: "notice query row spread" },
      h("span", null, reviews.map(({ name, t }) => [h("bdi", null, name), ` asks for a review at ${clock(t)}. `])),
      h("span", { class: "row" },
        h("button", { type: "button", class: "small", onclick: action(() => look(reviews[0], filmed)) }, "Look"),
        h("button", { type: "button", class: "small", onclick: action(() => remove("/api/reviews")) }, "Play on")));
  listen({
    onState: ({ camera }) => (filmed = Boolean(camera)),
    onMe: ({ reviews }) => redraw(byId("reviews"), reviews, notice),
  });
}
