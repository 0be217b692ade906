// The moves, the flags and the round results. Nothing here may help a player in mid-round.

import { byId, clock, h, redraw } from "../dom.js";
import { describe, isMove, who } from "../sentences.js";

const SEATS = ["top", "bottom"];
// A whole game is on its replay page.
const MOVES_SHOWN = 60;

const hint = (text) => h("p", { class: "muted" }, text);

function eventList(events, state, open) {
  const row = (event) => {
    const parts = [h("time", null, clock(event.t)), h("span", { class: "words" }, describe(event, state), event.taken_back && " (taken back)")];
    const opens = event.type === "flag" || isMove(event);
    const button = { type: "button", class: "event", "data-key": `${event.type} ${event.id}`, onclick: () => open(event) };
    return h("li", null, opens ? h("button", button, parts) : h("div", { class: "event" }, parts));
  };
  return h("ol", { class: "list events" }, events.toReversed().map(row));
}

function roundTable(results, missed, state) {
  const cell = (result, seat) => {
    const pile = result.takes?.[seat];
    const size = result.piles?.[pile];
    const misses = missed.filter((event) => event.round === result.round && event.player === seat).length;
    const notes = [
      pile && (size == null ? `took the ${pile} pile` : `took ${size} from the ${pile}`),
      misses > 0 && `${misses} missed play${misses === 1 ? "" : "s"}`,
    ];
    return h("td", null,
      h("strong", null, result.exact === false && "about ", result.cards?.[seat] ?? "?", " cards"), " ",
      result.out === seat && h("span", { class: "badge good" }, "Out"),
      h("div", { class: "small muted" }, notes.filter(Boolean).join(", ")));
  };
  const head = h("tr", null, h("th", null, "Round"), SEATS.map((seat) => h("th", null, who(state, seat))));
  const rows = results.toReversed().map((result) =>
    h("tr", null, h("th", { scope: "row" }, result.round), SEATS.map((seat) => cell(result, seat))));
  const replay = h("a", { href: `/library/${encodeURIComponent(state.id)}` }, "Replay and statistics");
  return h("div", { class: "stack" }, h("table", null, h("thead", null, head), h("tbody", null, rows)), h("p", null, replay));
}

/** `open` is called with a move or flag that is tapped. */
export function showLists(state, open) {
  const ofType = (type) => state.events.filter((event) => event.type === type);
  const results = ofType("round_end");
  const ended = (event) => !state.camera?.running || results.some((result) => result.round >= event.round);

  const flags = ofType("flag").filter((flag) => flag.certainty === "sure" || ended(flag));
  const waiting = ofType("flag").length - flags.length;
  redraw(byId("flags"), [flags, waiting, state.players], () => [
    flags.length > 0 && eventList(flags, state, open),
    waiting > 0 && hint(`${waiting === 1 ? "A query waits" : `${waiting} queries wait`} for the round’s end.`),
    !flags.length && !waiting && hint("None. A foul appears here with its clip; doubts wait for the round’s end."),
  ]);

  const moves = state.events.filter((event) => !["flag", "missed_play"].includes(event.type)).slice(-MOVES_SHOWN);
  redraw(byId("moves"), [moves, state.players], () =>
    moves.length ? eventList(moves, state, open) : hint("Moves appear as they are played. Tap one to correct it."));

  const missed = ofType("missed_play").filter(ended);
  redraw(byId("rounds"), [results, missed, state.players, state.id], () =>
    results.length ? roundTable(results, missed, state) : hint("Pile sizes and missed plays are shown when the round ends."));
}
