// The scoreboard: counts, pile tops, the score and the last call.

import { card, cardSpot } from "../cards.js";
import { byId, h, redraw, redrawEach } from "../dom.js";
import { nameOf, who } from "../sentences.js";
import { caption } from "./figures.js";
import * as speed from "./speed.js";
import * as spit from "./spit.js";

const GAMES = { spit, speed };
const SEATS = ["top", "bottom"];
// Long enough to look up after the buzzer, short enough for the next foul to stand out.
const FOUL_LIT_S = 12;
const BLINDING = ["camera_lost", "poor_view"];

function pile(name, { top, empty, closedTo }) {
  const label = closedTo ? `closed to ${closedTo}` : name;
  return h("figure", null, empty ? cardSpot("empty") : card(top), caption("figcaption", label));
}

/** What the strip under the board says: `[tone, word, sentence]`. */
function announcement(state, game) {
  const { table, phase } = state;
  if (phase === "paused") return ["paused", "Paused", "Nothing is ruled until you resume."];
  if (table.winner) return ["result", "Game", [who(state, table.winner), " wins!"]];
  const call = state.events.findLast((event) => event.type === "round_end" || event.certainty === "sure");
  const result = game.result(state, call);
  if (result) return ["result", ...result];
  const foul = call?.type === "flag" && call.round === table.round && [who(state, call.player), ": ", call.reason];
  if (foul && !call.taken_back && state.t - call.t < FOUL_LIT_S) return ["foul", "Foul", foul];
  if (!state.camera?.running) return [null, "Stopped", "The camera is off."];
  if (state.health.troubles.some(({ kind }) => BLINDING.includes(kind))) {
    return [null, "Not ruling", "The referee cannot see the table."];
  }
  if (table.phase === "dealing") return [null, "Deal", state.view.message || game.DEAL];
  if (table.phase === "choosing") return [null, "Stalemate", "The smaller layout chooses a pile."];
  return foul ? [null, "Last foul", foul] : [null, "Play on", game.NO_FOUL];
}

export function showBoard(state) {
  const { table } = state;
  const game = GAMES[state.game];
  for (const seat of SEATS) game.showSide(byId(`side-${seat}`), state, seat);
  game.showScore(byId("score"), table);

  const piles = Object.entries(table.piles).map(([name, { top, empty, closed_to }]) => [
    name,
    { top, empty, closedTo: closed_to && nameOf(state, closed_to) },
  ]);
  redrawEach(byId("piles"), piles, (one) => pile(...one));

  const [tone, word, sentence] = announcement(state, game);
  const strip = byId("call");
  const words = h("span", null, sentence);
  redraw(strip, [word, words.textContent], () => [h("strong", { class: "word" }, word), words]);
  if (tone) strip.dataset.tone = tone;
  else delete strip.dataset.tone;
}
