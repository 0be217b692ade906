// The charts of one game of Spit or Speed.

import { get } from "../api.js";
import { byId, fill, h, player } from "../dom.js";
import { flagTitle } from "../sentences.js";
import { barChart, lineChart, versus } from "./charts.js";

const REACTION_STEP_S = 0.25;
const REACTION_STEPS = 9;
const TIME_STEPS = 10;

// `[label, figure, text, read]`. A game shows the figures that it has.
const ROWS = [
  ["Rounds won", "rounds_won"],
  ["Cards played", "plays"],
  ["Plays a second", "plays_per_s", (n) => n.toFixed(2)],
  ["Median reaction", "reaction_s", (s) => `${s.toFixed(2)} s`],
  ["Longest run", "longest_run"],
  ["Missed plays", "missed_plays"],
  ["Slaps won", "slaps_won"],
  ["Contested slaps won", "contested_won"],
  ["Photo finishes won", "races_won"],
  ["Cards saved by pile choice", "pile_choice", String, (choice) => choice.cards_saved],
];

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
      ROWS.filter(([, key]) => key in players[seats[0]]).map(([label, key, text, read = (value) => value]) => row(label, (p) => read(p[key]), text)),
      row("Fouls", (p) => p.fouls),
      [...kinds].map((kind) => row(`Foul: ${flagTitle({ kind }).toLowerCase()}`, (p) => p.fouls_by_kind[kind] ?? 0)),
    ),
  );
}

function spitCharts({ players, rounds, cards_by_round: held }, chart, reactions) {
  const numbers = rounds.map(({ round }) => round);
  const about = rounds.some(({ exact }) => !exact) ? " Some counts are the camera’s best guess." : "";
  const choices = ["smaller", "equal", "larger"];
  return [
    chart(lineChart, "Cards held", `After each round. The first to none wins.${about}`, ["Start", ...numbers], (seat) => held.map((cards) => cards[seat])),
    chart(barChart, "Plays a second", "In each round.", numbers, (seat) => rounds.map((round) => round.plays_per_s[seat])),
    reactions,
    chart(barChart, "Pile choice", "Which pile the winner of each round took.", choices, (seat) => choices.map((size) => players[seat].pile_choice[size])),
  ];
}

function speedCharts({ players }, chart, reactions) {
  const lastS = Math.max(0, ...Object.values(players).flatMap((one) => one.plays_at_s));
  const stepS = Math.max(1, Math.ceil(lastS / TIME_STEPS));
  const times = Array.from({ length: Math.ceil(lastS / stepS) + 1 }, (_, n) => n * stepS);
  const playedBy = (seat) => times.map((t) => players[seat].plays_at_s.filter((at) => at <= t).length);
  return [chart(lineChart, "Cards played", "By the seconds since the first flip.", times, playedBy), reactions];
}

function panels(figures) {
  const { players } = figures;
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
  const steps = Array.from({ length: REACTION_STEPS }, (_, n) => `${n * REACTION_STEP_S}${n === REACTION_STEPS - 1 ? "+" : ""}`);
  const reactions = chart(barChart, "Reaction time", "Plays, by the seconds since the card below landed.", steps, (seat) => reactionCounts(players[seat].reactions_s));
  return [
    h("section", { class: "panel whole", "aria-label": "The two players compared" }, comparison(players, seats)),
    { spit: spitCharts, speed: speedCharts }[figures.game](figures, chart, reactions),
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
