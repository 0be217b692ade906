// The cards on the table, each of which can be tapped in or put right.

import { card, cardName, cardSpot } from "../cards.js";
import { h } from "../dom.js";
import { confirmed, openDialog } from "../feedback.js";
import { isHost, mayCorrect } from "../me.js";
import { pickCard, pickHand } from "./picker.js";
import { DECLARATIONS, badge, button, nameTag } from "./table.js";
import { replaceCard } from "./turn.js";

const UP_CARDS = 3;
const COMMON_CARDS = 2;

function dealtCard(table, { card: code, move, doubt }) {
  if (!mayCorrect()) return card(code);
  const change = () =>
    pickCard(`Correct the ${cardName(code)}`, table.taken, (right) => table.enter({ move, card: right }), [
      "It was not dealt",
      () => table.correct({ action: "remove", move }),
    ]);
  const label = `Correct the ${cardName(code)}${doubt ? `: ${doubt}` : ""}`;
  return button(card(code), change, { class: `poker-card ${doubt ? "doubted" : ""}`, "aria-label": label, "data-key": move });
}

function vacancy(table, label, move) {
  const add = () => pickCard(label, table.taken, (code) => table.enter({ ...move, card: code }));
  return button(cardSpot(), add, { class: "poker-card vacant", "data-needs": "correct", "aria-label": label, "data-key": label });
}

export function commonCards(table) {
  const common = table.hand?.common;
  return common && [
    common.map((dealt) => dealtCard(table, dealt)),
    common.length < COMMON_CARDS && vacancy(table, "Add a spit card", { type: "common" }),
  ];
}

function cardsOf(table, seat) {
  const { up, cards, fold } = table.hand.seats[seat];
  const shown = cards.some((code) => !up.some((dealt) => dealt.card === code));
  if (shown) return cards.map(card);
  const add = vacancy(table, `Add an up card for ${table.name(seat)}`, { type: "up", player: seat });
  return [up.map((dealt) => dealtCard(table, dealt)), !fold && up.length < UP_CARDS && add];
}

function declarationButton(table, seat) {
  const { hand, record } = table;
  const change = () => {
    const move = record.events.findLast((e) => e.type === "declare" && e.hand === hand.number && e.player === seat).id;
    const choice = ([declaration, label]) => button(label, () => table.correct({ action: "change", move, declaration }).then(() => dialog.close()));
    const dialog = openDialog(`What did ${table.name(seat)} declare?`, h("div", { class: "poker-declare" }, DECLARATIONS.map(choice)));
  };
  const { declaration } = hand.seats[seat];
  if (!isHost) return badge(declaration, "good");
  return button(badge(declaration, "good"), change, { class: "small quiet", "aria-label": `Correct ${table.name(seat)}'s declaration: ${declaration}` });
}

async function foldPlayer(table, seat) {
  const { hand, live } = table;
  const others = live.filter((other) => other !== seat);
  const reveals = !hand.revealed && others.length > 1 && others.every((other) => hand.seats[other].declared);
  if (reveals && !(await confirmed(`Fold ${table.name(seat)}?`, "That shows the others’ declarations, so it cannot be taken back.", "Fold"))) return;
  await table.enter({ type: "fold", player: seat });
}

function seatRow(table, seat) {
  const { hand } = table;
  const { up, fold, replaced, declared, declaration, stack, bet } = hand.seats[seat];
  const name = table.name(seat);
  const small = (label, work) => button(label, work, { class: "small", "aria-label": `${label}: ${name}`, "data-key": `${label} ${seat}` });
  const mayReplace = !table.byTap && up.length === UP_CARDS && !replaced && hand.stage === "dealing";
  const open = hand.stage !== "settled";
  const choosing = table.byPhone.includes(seat) && Object.values(hand.seats).some((other) => other.declared);
  return h(
    "li",
    { class: `poker-seat ${fold ? "folded" : ""}` },
    h("div", { class: "row" },
      nameTag(name),
      table.byTap && open && h("span", { class: "muted number" }, stack || fold ? stack : "all in", bet > 0 && ` · in for ${bet}`),
      fold ? badge("Folded") : declaration ? declarationButton(table, seat) : declared && badge("Declared", "good"),
      hand.turn === seat && badge("To act", "query")),
    h("div", { class: "poker-cards" }, cardsOf(table, seat)),
    isHost && h("div", { class: "row" }, fold
      ? small("Still in", () => table.correct({ action: "remove", move: fold }))
      : [
        mayReplace && small("Replace", () => replaceCard(table, seat)),
        small("Hand", () => pickHand(table, seat)),
        open && !choosing && table.live.length > 1 && small("Fold", () => foldPlayer(table, seat)),
      ]),
  );
}

export const seats = (table) =>
  table.hand && h("ul", { class: "list" }, Object.keys(table.hand.seats).map((seat) => seatRow(table, seat)));
