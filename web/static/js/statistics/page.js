// The charts of one game of Spit.

import { get } from "../api.js";
import { byId, fill, h, player } from "../dom.js";
import { flagTitle } from "../sentences.js";
import { barChart, lineChart, versus } from "./charts.js";

const REACTION_STEP_S = 0.25;
const REACTION_STEPS = 9;

function reactionCounts(times) {
  const counts = Array(REACTION_STEPS).fill(0);
  for (const s of times) counts[Math.min(REACTION_STEPS - 1, Math.floor(Math.max(0, s) / REACTION_STEP_S))] += 1;
  return counts;
}

function comparison(players, seats) {
  const row = (label, read, text) => versus(label, seats, seats.map((seat) => read(players[seat])), text);
  const kinds = new Set(seats.flatMap((seat) => Object.keys(players[seat].fouls_by_kind)));
  const [first, second] = seats.map((seat) => h("th", { scope: "col" }, player(seat, players[seat].name)));
  return h(
    "table",
    { class: "versus" },
    h("thead", null, h("tr", null, first, h("td"), second)),
    h(
      "tbody",
      null,
      row("Rounds won", (p) => p.rounds_won),
      row("Cards played", (p) => p.plays),
      row("Plays a second", (p) => p.plays_per_s, (n) => n.toFixed(2)),
      row("Median reaction", (p) => p.reaction_s, (s) => `${s.toFixed(2)} s`),
      row("Longest run", (p) => p.longest_run),
      row("Missed plays", (p) => p.missed_plays),
      row("Slaps won", (p) => p.slaps_won),
      row("Contested slaps won", (p) => p.contested_won),
      row("Cards saved by pile choice", (p) => p.pile_choice.cards_saved),
      row("Fouls", (p) => p.fouls),
      [...kinds].map((kind) => row(`Foul: ${flagTitle({ kind }).toLowerCase()}`, (p) => p.fouls_by_kind[kind] ?? 0)),
    ),
  );
}

function panels({ players, rounds, cards_by_round: held }) {
  const seats = Object.keys(players);
  const key = () => h("p", { class: "row key" }, seats.map((seat) => player(seat, players[seat].name)));
  const chart = (draw, title, note, labels, read) => {
    const series = seats.map((seat) => ({ seat, name: players[seat].name, values: read(seat) }));
    const some = series.some(({ values }) => values.some(Boolean));
    return h("section", { class: "panel stack" },
      h("div", { class: "row spread" }, h("h2", null, title), some && key()),
      h("p", { class: "muted small" }, some ? note : "Nothing to show for this game yet."),
      some && draw(title, labels, series));
  };
  const numbers = rounds.map(({ round }) => round);
  const steps = Array.from({ length: REACTION_STEPS }, (_, n) => `${n * REACTION_STEP_S}${n === REACTION_STEPS - 1 ? "+" : ""}`);
  const about = rounds.some(({ exact }) => !exact) ? " Some counts are the camera’s best guess." : "";
  const choices = ["smaller", "equal", "larger"];
  return [
    h("section", { class: "panel whole", "aria-label": "The two players compared" }, comparison(players, seats)),
    chart(lineChart, "Cards held", `After each round. The first to none wins.${about}`, ["Start", ...numbers], (seat) => held.map((cards) => cards[seat])),
    chart(barChart, "Plays a second", "In each round.", numbers, (seat) => rounds.map((round) => round.plays_per_s[seat])),
    chart(barChart, "Reaction time", "Plays, by the seconds since the card below landed.", steps, (seat) => reactionCounts(players[seat].reactions_s)),
    chart(barChart, "Pile choice", "Which pile the winner of each round took.", choices, (seat) => choices.map((size) => players[seat].pile_choice[size])),
  ];
}

const choice = byId("game");

async function show() {
  const id = choice.value;
  const complaint = (error) => h("p", { class: "notice foul" }, error.message);
  const drawn = await get(`/api/games/${id}/statistics`).then(panels, complaint);
  if (id !== choice.value) return;
  byId("watch").href = `/library/${id}`;
  fill(byId("charts"), drawn);
}

if (choice) {
  choice.addEventListener("change", () => {
    const address = new URL(location);
    address.searchParams.set("game", choice.value);
    history.replaceState(null, "", address);
    show();
  });
  show();
}
