// What the scoreboard shows for Speed. The cards in a hand are never shown.

import { player, redraw } from "../dom.js";
import { nameOf } from "../sentences.js";
import { bigCount, caption, tallies } from "./figures.js";

export const DEAL = "Lay the two centre cards, then flip together.";
export const NO_FOUL = "No foul so far.";

export function showSide(panel, state, seat) {
  const fouls = state.events.filter((event) => event.certainty === "sure" && event.player === seat).length;
  redraw(panel, [nameOf(state, seat), state.table.players[seat], fouls], ([name, { left, played }]) => [
    player(seat, name),
    left ? bigCount(left, "cards left") : bigCount({ low: played, high: played }, "cards played"),
    tallies(left ? { played, fouls } : { fouls }),
  ]);
}

export function showScore(panel, { rules }) {
  redraw(panel, rules.cards_each, (cards) => caption("p", cards === "any" ? "Speed, your way" : `Speed, ${cards} each`));
}

/** `[word, sentence]` for a game that has stopped with no winner. */
export function result({ table, events }) {
  if (table.phase !== "over") {
    const out = Object.values(table.players).some(({ left }) => left?.best === 0);
    return out && ["Wait", "That last card lost a race. Take it back, or gather the piles."];
  }
  if (!table.undecided) return ["Game", "Nobody won."];
  return ["Who won?", events.findLast((event) => event.type === "game_end").reason];
}
