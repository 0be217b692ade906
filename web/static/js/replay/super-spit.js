// What the replay shows and offers for Super Spit.

import { cardPicker, pickedCard } from "../card-picker.js";
import { card } from "../cards.js";
import { h } from "../dom.js";
import { correct } from "../entries.js";
import { action, openDialog } from "../feedback.js";
import { isHost } from "../me.js";
import { flagBadge } from "../sentences.js";

function seatLine(seat, view, hand, table, record) {
  const won = hand.payouts?.[seat];
  const facts = [record.setup.chips !== "table" && `${view.stack ?? table.stacks[seat]} chips`, view.fold && "folded", view.declaration, won && `wins ${won}`];
  const showing = hand.payouts && !view.fold ? view.cards : view.up.map((dealt) => dealt.card);
  return h(
    "div",
    { class: "row spread hand" },
    h("p", null, h("b", null, h("bdi", null, record.players[seat])), h("br"), h("span", { class: "muted small" }, facts.filter(Boolean).join(", "))),
    h("div", { class: "cards" }, showing.map((code) => card(code))),
  );
}

export function diagram(table, record) {
  const { hand } = table;
  if (!hand) return h("p", { class: "muted" }, "No hand has been dealt yet.");
  const pot = hand.pots.reduce((sum, { chips }) => sum + chips, 0);
  return [
    h("div", { class: "row spread hand" },
      h("span", { class: "eyebrow" }, `Hand ${hand.number}, pot ${pot}`),
      h("div", { class: "cards" }, hand.common.map((dealt) => card(dealt.card)))),
    Object.entries(hand.seats).map(([seat, view]) => seatLine(seat, view, hand, table, record)),
  ];
}

export const sentence = (event, _record, words) => [event.type === "flag" && [flagBadge(event), " "], words];

function editCard(record, event, done) {
  const send = (request) =>
    action(async () => {
      done(await correct(record, { move: event.id, ...request() }));
      dialog.close();
    });
  const onsubmit = send(() => ({ action: "change", card: pickedCard(new FormData(form)) }));
  const remove = h("button", { type: "button", class: "danger", onclick: send(() => ({ action: "remove" })) }, "It did not happen");
  const buttons = h("div", { class: "row spread" }, h("button", { class: "primary" }, "Save"), remove);
  const form = h("form", { class: "stack", onsubmit }, cardPicker(event.card), buttons);
  const dialog = openDialog("Correct this card", form);
}

export const corrector = (event) => event.card && (isHost || event.type !== "replace") && editCard;

export const tools = { "Dealer’s page": (record) => location.assign(`/super-spit?game=${record.id}`) };
