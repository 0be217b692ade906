// The scoreboard's numbers and their captions.

import { h } from "../dom.js";
import { range } from "../sentences.js";

export const caption = (tag, text) => h(tag, { class: "caption" }, text);

/** The large number on a player's side, from a count's `low` and `high`. */
export const bigCount = (count, label) => [
  h("p", { class: count.low === count.high ? "count" : "count range" }, range(count)),
  caption("p", label),
];

/** The small numbers below it, by their labels. */
export const tallies = (numbers) =>
  h("dl", { class: "tallies" }, Object.entries(numbers).map(([label, number]) => h("div", null, caption("dt", label), h("dd", null, number))));
