// The line that says what happens next.

import { h } from "../dom.js";
import { isHost } from "../me.js";

const STREETS = ["first", "second", "third"];

function dealing({ hand, name, live }) {
  if (!hand.street) return ["Play the hand", isHost && "Tap cards in as they are dealt, or only at the end."];
  if (hand.all_dealt) return ["Replace, bet, declare", hand.opener && `${name(hand.opener)} opens the betting.`];
  if (live.some((seat) => hand.seats[seat].up.length < hand.street)) return [`Dealing the ${STREETS[hand.street - 1]} up card`];
  if (!hand.common.length) return ["First spit card"];
  const next = hand.street < STREETS.length ? `the ${STREETS[hand.street]} up card` : "the last down card";
  return [hand.opener ? `${name(hand.opener)} opens` : "Betting", `Then ${next}.`];
}

function words(table) {
  const { hand, name, live } = table;
  const waiting = `Waiting for ${hand.waiting_for.join("; ")}.`;
  const pot = `Pot ${hand.pots.reduce((sum, { chips }) => sum + chips, 0)}.`;
  switch (hand.stage) {
    case "settled": {
      const winners = Object.entries(hand.payouts).filter(([, chips]) => chips);
      return [winners.map(([seat, chips]) => `${name(seat)}\u00a0${chips}`).join(", ") || "Nobody is paid"];
    }
    case "showdown":
      return [live.length === 1 ? `${name(live[0])} wins` : "Showdown", waiting];
    case "declaring":
      return ["Declare", `${live.filter((seat) => hand.seats[seat].declared).length} of ${live.length} are in.`];
    case "replacing":
      return [`${name(hand.turn)} may replace a card`, pot];
    case "betting":
      return [hand.turn ? `${name(hand.turn)} to act` : "Best hand showing opens", `Round ${hand.betting_round}. ${pot}`];
    default:
      return dealing(table);
  }
}

export function status(table) {
  const { hand } = table;
  if (!hand) return h("p", { class: "display" }, "Ready for the first hand");
  const due = hand.stage !== "settled" && hand.common_due;
  const [headline, detail] = due ? ["Second spit card due", `${due}.`] : words(table);
  return [
    h("p", { class: "eyebrow" }, `Hand ${hand.number}`),
    h("p", { class: `display ${due ? "due" : ""}` }, headline),
    detail && h("p", { class: "muted" }, detail),
  ];
}
