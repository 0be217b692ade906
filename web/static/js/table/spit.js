// What the scoreboard shows for Spit.

import { card, cardBack } from "../cards.js";
import { h, player, redraw, redrawEach } from "../dom.js";
import { nameOf, range, who } from "../sentences.js";
import { bigCount, caption, tallies } from "./figures.js";

export const DEAL = "Lay out your cards, then flip together.";
export const NO_FOUL = "No foul so far this round.";

export function showSide(panel, state, seat) {
  redraw(panel, [nameOf(state, seat), state.table.players[seat]], ([name, { cards, left, reserve }]) => [
    player(seat, name),
    bigCount(cards, "cards"),
    tallies({ "to play": range(left), reserve: range(reserve) }),
    h("div", { class: "showing" }),
  ]);
  redrawEach(panel.querySelector(".showing"), state.view.face_up[seat] ?? [], (code) => (code ? card(code) : cardBack()));
}

export function showScore(panel, { round, players: { top, bottom } }) {
  const won = (seat, count) => h("span", { "data-seat": seat }, count);
  redraw(panel, [round, top.rounds_won, bottom.rounds_won], () => [
    caption("p", `Round ${round}`),
    h("p", { class: "won" },
      h("span", { class: "visually-hidden" }, "Rounds won: "), won("top", top.rounds_won), " – ", won("bottom", bottom.rounds_won)),
  ]);
}

/** `[word, sentence]` between rounds. `call` is the latest foul or round's end. */
export function result(state, call) {
  if (call?.type !== "round_end" || state.table.phase === "playing") return null;
  if (call.too_close) return ["Too close", "Review the slaps and settle it between you."];
  const pile = call.takes[call.chooser];
  const size = call.piles[pile];
  return [call.out ? "Spit!" : "Round over", [who(state, call.chooser), ` takes the ${pile} pile: ${size} card${size === 1 ? "" : "s"}`]];
}
