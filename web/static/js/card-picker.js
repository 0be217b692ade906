// Choosing a card with two taps, or with the arrow keys.

import { RANKS, SUITS, SUIT_NAMES, cardText, rankLabel } from "./cards.js";
import { h } from "./dom.js";

/**
 * A row of radio buttons; `choices` holds `[value, label]` pairs.
 * @param {Content} legend
 * @param {string} name
 * @param {string[][]} choices
 * @param {unknown} [chosen]
 */
export function choiceRow(legend, name, choices, chosen) {
  const buttons = choices.map(([value, label]) =>
    h("label", null, h("input", { type: "radio", name, value, required: true, checked: value === chosen }), h("span", null, label)),
  );
  return h("fieldset", null, h("legend", null, legend), h("div", { class: "segments" }, buttons));
}

/**
 * The fields for a card, which `pickedCard` reads. "?" is a card that nobody saw.
 * @param {string | null} [code]
 */
export function cardPicker(code) {
  const ranks = [...RANKS.map((rank) => [rank, rankLabel(rank)]), ["?", "Unknown"]];
  const suits = SUITS.map((suit) => [suit, `${cardText(`A${suit}`).slice(1)}\ufe0e ${SUIT_NAMES[suit]}`]);
  const suitRow = choiceRow("Suit", "suit", suits, code?.[1]);
  const rankRow = choiceRow("Rank", "rank", ranks, code === null ? "?" : code?.[0]);
  suitRow.disabled = code === null;
  rankRow.addEventListener("change", () => (suitRow.disabled = rankRow.querySelector(":checked[value='?']") !== null));
  return [rankRow, suitRow];
}

/** @param {FormData} form */
export const pickedCard = (form) => (form.get("rank") === "?" ? null : `${form.get("rank")}${form.get("suit")}`);
