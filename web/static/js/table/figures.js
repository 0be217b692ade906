// The scoreboard's numbers and their captions.

import { h } from "../dom.js";
import { range } from "../sentences.js";

/** @param {keyof HTMLElementTagNameMap} tag @param {Content} text */
export const caption = (tag, text) => h(tag, { class: "caption" }, text);

/**
 * The large number on a player's side, from a count's `low` and `high`.
 * @param {{low: number, high: number}} count
 * @param {string} label
 */
export const bigCount = (count, label) => [
  h("p", { class: count.low === count.high ? "count" : "count range" }, range(count)),
  caption("p", label),
];

/**
 * The small numbers below it, by their labels.
 * @param {Record<string, Content>} numbers
 */
export const tallies = (numbers) =>
  h("dl", { class: "tallies" }, Object.entries(numbers).map(([label, number]) => h("div", null, caption("dt", label), h("dd", null, number))));
