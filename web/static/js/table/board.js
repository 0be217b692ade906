// The scoreboard: counts, pile tops, round score and the last call.

import { card, cardBack, cardSpot } from "../cards.js";
import { byId, h, player, redraw, redrawEach } from "../dom.js";
import { nameOf, who } from "../sentences.js";

const SEATS = ["top", "bottom"];
// Long enough to look up after the buzzer, short enough for the next foul to stand out.
const FOUL_LIT_S = 12;
const BLINDING = ["camera_lost", "poor_view"];

const range = ({ low, high }) => (low === high ? String(low) : `${low}–${high}`);
const caption = (tag, text) => h(tag, { class: "caption" }, text);

function side(seat, name, { cards, left, reserve }) {
  const tally = (label, count) => h("div", null, caption("dt", label), h("dd", null, range(count)));
  return [
    player(seat, name),
    h("p", { class: cards.low === cards.high ? "count" : "count range" }, range(cards)),
    caption("p", "cards"),
    h("dl", { class: "tallies" }, tally("to play", left), tally("reserve", reserve)),
    h("div", { class: "showing" }),
  ];
}

function score(round, [top, bottom]) {
  const won = (seat, count) => h("span", { "data-seat": seat }, count);
  return [
    caption("p", `Round ${round}`),
    h("p", { class: "won" }, h("span", { class: "visually-hidden" }, "Rounds won: "), won("top", top), " – ", won("bottom", bottom)),
  ];
}

function pile(name, { top, empty, closedTo }) {
  const label = closedTo ? `closed to ${closedTo}` : name;
  return h("figure", null, empty ? cardSpot("empty") : card(top), caption("figcaption", label));
}

/** What the strip under the board says: `[tone, word, sentence]`. */
function announcement(state) {
  const { table, phase, view } = state;
  const call = state.events.findLast((event) => event.type === "round_end" || event.certainty === "sure");
  if (phase === "paused") return ["paused", "Paused", "Nothing is ruled until you resume."];
  if (table.winner) return ["result", "Game", [who(state, table.winner), " wins!"]];
  if (call?.type === "round_end" && table.phase !== "playing") {
    if (call.too_close) return ["result", "Too close", "Review the slaps and settle it between you."];
    return ["result", call.out ? "Spit!" : "Round over", takings(state, call)];
  }
  const foul = call?.type === "flag" && call.round === table.round && [who(state, call.player), ": ", call.reason];
  if (foul && !call.taken_back && state.t - call.t < FOUL_LIT_S) return ["foul", "Foul", foul];
  if (!state.camera?.running) return [null, "Stopped", "The camera is off."];
  if (state.health.troubles.some(({ kind }) => BLINDING.includes(kind))) {
    return [null, "Not ruling", "The referee cannot see the table."];
  }
  if (table.phase === "dealing") return [null, "Deal", view.message || "Lay out your cards, then flip together."];
  if (table.phase === "choosing") return [null, "Stalemate", "The smaller layout chooses a pile."];
  return foul ? [null, "Last foul", foul] : [null, "Play on", "No foul so far this round."];
}

function takings(state, { chooser, takes, piles }) {
  const size = piles[takes[chooser]];
  return [who(state, chooser), ` takes the ${takes[chooser]} pile: ${size} card${size === 1 ? "" : "s"}`];
}

export function showBoard(state) {
  const { table } = state;
  for (const seat of SEATS) {
    const data = [seat, nameOf(state, seat), table.players[seat]];
    const panel = byId(`side-${seat}`);
    redraw(panel, data, () => side(...data));
    redrawEach(panel.querySelector(".showing"), state.view.face_up[seat] ?? [], (code) => (code ? card(code) : cardBack()));
  }
  const won = SEATS.map((seat) => table.players[seat].rounds_won);
  redraw(byId("score"), [table.round, won], () => score(table.round, won));

  const piles = Object.entries(table.piles).map(([name, { top, empty, closed_to }]) => [
    name,
    { top, empty, closedTo: closed_to && nameOf(state, closed_to) },
  ]);
  redrawEach(byId("piles"), piles, (one) => pile(...one));

  const [tone, word, sentence] = announcement(state);
  const strip = byId("call");
  const words = h("span", null, sentence);
  redraw(strip, [word, words.textContent], () => [h("strong", { class: "word" }, word), words]);
  if (tone) strip.dataset.tone = tone;
  else delete strip.dataset.tone;
}
