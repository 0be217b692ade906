// Bets and replacements by tap.

import { card, cardName } from "../cards.js";
import { h } from "../dom.js";
import { openDialog } from "../feedback.js";
import { pickCard } from "./picker.js";
import { button, chipsInput, field, form, nameTag } from "./table.js";

function replacements(table, seat, chosen = () => {}) {
  const swap = (move) => table.act({ type: "replace", player: seat, ...move });
  const upCard = ({ card: old }) =>
    button(card(old), () => {
      chosen();
      pickCard(`Which card replaces the ${cardName(old)}?`, table.taken, (code) => swap({ gave: "up", old, got: "up", card: code }));
    }, { class: "poker-card", "aria-label": `Replace the ${cardName(old)}` });
  const { up } = table.hand.seats[seat];
  // Up cards that nobody entered are as unknown as down cards.
  const unseen = button(up.length ? "Replace a down card" : "Replace a card", () => swap({ gave: "down", got: "down" }).then(chosen));
  return h("div", { class: "row poker-chosen" }, up.map(upCard), unseen);
}

export function replaceCard(table, seat) {
  const dialog = openDialog(`Which card does ${table.name(seat)} give?`, replacements(table, seat, () => dialog.close()));
}

function replacing(table, seat) {
  const price = table.hand.rules.replacement_price;
  return [
    h("h2", null, nameTag(table.name(seat)), ` may replace a card${price ? ` for ${price}` : ""}`),
    replacements(table, seat),
    button("Keep all five", () => table.act({ type: "keep", player: seat }), { class: "primary", "data-key": "stay" }),
  ];
}

function betting(table, seat) {
  const [owed, most] = table.hand.seats[seat].may_bet;
  const name = table.name(seat);
  const bet = (chips) => table.act({ type: "bet", player: seat, chips });
  const verb = owed ? "Raise" : "Bet";
  const raise = form(
    (fields) => bet(owed + Number(fields.get("chips"))),
    h("div", { class: "row poker-raise" },
      field(owed ? "Raise by" : "Chips", chipsInput({ name: "chips", min: 1, max: most - owed, value: 1 })),
      h("button", null, verb),
      most === table.hand.seats[seat].stack && button("All in", () => bet(most))),
  );
  return h("div", { class: "stack", role: "group", "aria-label": `${name}'s bet` },
    h("h2", null, nameTag(name)),
    h("div", { class: "row" },
      button(owed ? `Call ${owed}` : "Check", () => bet(owed), { class: "primary", "data-key": "stay" }),
      button("Fold", () => table.act({ type: "fold", player: seat }))),
    most > owed && raise);
}

/** With no up cards entered, only the table knows who opens. */
function opening(table, seats) {
  const panel = h("div", { class: "stack" });
  const choose = (seat) => button(table.name(seat), () => panel.replaceChildren(betting(table, seat), choices));
  const choices = h("div", { class: "row" }, h("span", { class: "muted" }, "Who opens?"), seats.map(choose));
  panel.append(choices);
  return panel;
}

/** The controls of whoever is to act; with `only`, those of that seat alone. */
export function turn(table, only) {
  const { hand } = table;
  if (!hand || (only && hand.turn && hand.turn !== only)) return null;
  if (hand.stage === "replacing") return replacing(table, hand.turn);
  if (hand.stage !== "betting") return null;
  if (hand.turn) return betting(table, hand.turn);
  const able = table.live.filter((seat) => hand.seats[seat].may_bet);
  return only ? able.includes(only) && betting(table, only) : opening(table, able);
}
