// The showdown, the evening's chips and the hands played.

import { card } from "../cards.js";
import { h } from "../dom.js";
import { badge, nameTag, pageOf } from "./table.js";

function five(way, { cards, name }, declaration) {
  const played = [null, "swing", way.toLowerCase()].includes(declaration);
  return h("div", { class: played ? null : "unplayed" },
    h("div", { class: "poker-cards" }, cards.map(card)),
    h("p", { class: "small muted" }, `${way}: ${name}`));
}

function shownHand(table, seat) {
  const { high, low, declaration } = table.hand.seats[seat];
  const won = table.hand.payouts?.[seat];
  return h("li", null,
    h("div", { class: "row" }, nameTag(table.name(seat)), declaration && badge(declaration), won > 0 && badge(`Wins ${won}`, "good")),
    high && h("div", { class: "columns poker-fives" }, five("High", high, declaration), five("Low", low, declaration)));
}

export function result(table) {
  const { hand } = table;
  const shown = hand ? table.live.filter((seat) => hand.seats[seat].high || hand.seats[seat].declaration) : [];
  if (!shown.length && !hand?.splits.length && !hand?.after_reveal.length) return null;
  const pot = (place) => hand.splits.length > 1 && h("strong", null, place ? `Side pot ${place}: ` : "Main pot: ");
  return [
    h("h2", null, "Showdown"),
    hand.splits.map(({ why }, place) => h("p", { class: "poker-why notice good" }, pot(place), why)),
    Object.entries(hand.returned).map(([seat, chips]) => h("p", { class: "muted" }, `${chips} that nobody called went back to `, nameTag(table.name(seat)), ".")),
    hand.after_reveal.map((change) => h("p", { class: "notice query" }, `${change}.`)),
    h("ul", { class: "list" }, shown.map((seat) => shownHand(table, seat))),
  ];
}

/**
 * What each player has put into the hand that is being played.
 * @param {Json} record
 * @returns {Record<string, number>}
 */
function staked({ hands }) {
  const seats = hands.length && hands.at(-1).stage !== "settled" ? hands.at(-1).seats : {};
  return Object.fromEntries(Object.entries(seats).map(([seat, view]) => [seat, view.staked ?? 0]));
}

/** @param {Json} record @param {string} seat */
function isAllIn({ hands }, seat) {
  const hand = hands.at(-1);
  return hand?.stage !== "settled" && hand?.seats[seat]?.stack === 0 && !hand.seats[seat].fold;
}

/**
 * All that `stacks` and `ownChips` are drawn from.
 * @param {Json} record
 */
export const chipsOf = (record) => [
  [record.stacks, record.bought, record.carried, record.away, staked(record)],
  Object.keys(record.stacks).filter((seat) => isAllIn(record, seat)),
];

/** @param {{record: Json, byTap: boolean}} table @param {string} seat */
export function ownChips({ record, byTap }, seat) {
  const inPot = staked(record)[seat] ?? 0;
  const figure = (words, chips) => h("span", null, `${words} `, h("b", { class: "display number" }, chips));
  return [
    byTap && (isAllIn(record, seat) ? h("b", { class: "display" }, "All in") : figure("Your stack", record.stacks[seat] - inPot)),
    inPot > 0 && figure("In this pot", inPot),
    record.away.includes(seat) && badge("You have left the table"),
  ];
}

export function stacks({ record, byTap, name }) {
  const signed = (chips) => (chips > 0 ? `+${chips}` : String(chips).replace("-", "−"));
  const inPot = staked(record);
  const row = ([seat, chips]) =>
    h("tr", null,
      h("th", { scope: "row" }, nameTag(name(seat)), record.away.includes(seat) && [" ", badge("Left")]),
      h("td", null, isAllIn(record, seat) ? "all in" : chips - (inPot[seat] ?? 0)),
      byTap && h("td", null, signed(chips - record.bought[seat])));
  const titles = byTap ? ["Player", "Stack", "Up or down"] : ["Player", "Chips won"];
  const debt = ({ debtor, creditor, chips }) => h("li", null, nameTag(name(debtor)), " owes ", nameTag(name(creditor)), ` ${chips}`);
  const paid = record.events.find(({ type }) => type === "carry_paid");
  return [
    h("h2", null, "The evening"),
    h("table", null,
      h("thead", null, h("tr", null, titles.map((title) => h("th", { scope: "col" }, title)))),
      h("tbody", null, Object.entries(record.stacks).map(row))),
    record.carried > 0 && h("p", { class: "notice" }, `${record.carried} chips stay in the middle for the next hand. They are split if the evening ends first.`),
    paid && h("p", { class: "notice" }, paid.call),
    record.debts.length > 0 && [h("h3", null, "Who owes whom"), h("ul", { class: "list" }, record.debts.map(debt))],
  ];
}

export function history({ record, hand: shown }) {
  if (record.hands.length < 2) return null;
  const line = (hand) =>
    h("li", null,
      h("a", { href: pageOf(record, hand), "aria-current": hand === shown },
        h("strong", null, `Hand ${hand.number}`), " ",
        hand.splits.length ? hand.splits.map(({ why }) => why).join(" ") : hand === record.hands.at(-1) ? badge("In play") : badge("Not settled", "query")));
  return [h("h2", null, "Hands"), h("ul", { class: "list poker-history" }, record.hands.toReversed().map(line))];
}
