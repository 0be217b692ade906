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
    hand.after_reveal.map((change) => h("p", { class: "notice query" }, `${change}.`)),
    h("ul", { class: "list" }, shown.map((seat) => shownHand(table, seat))),
  ];
}

export function stacks({ record, byTap, name }) {
  const signed = (chips) => (chips > 0 ? `+${chips}` : String(chips).replace("-", "−"));
  const row = ([seat, chips]) =>
    h("tr", null, h("th", { scope: "row" }, nameTag(name(seat))), h("td", null, chips), byTap && h("td", null, signed(chips - record.bought[seat])));
  const titles = byTap ? ["Player", "Stack", "Up or down"] : ["Player", "Chips won"];
  const debt = ({ debtor, creditor, chips }) => h("li", null, nameTag(name(debtor)), " owes ", nameTag(name(creditor)), ` ${chips}`);
  return [
    h("h2", null, "The evening"),
    h("table", null,
      h("thead", null, h("tr", null, titles.map((title) => h("th", { scope: "col" }, title)))),
      h("tbody", null, Object.entries(record.stacks).map(row))),
    record.carried > 0 && h("p", { class: "notice" }, `${record.carried} chips stay in the middle for the next hand.`),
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
