// Playing cards drawn as SVG, with an index large enough to read across a room.

import { svg } from "./dom.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."CDHS"];

/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
/** @type {Record<string, string>} */
export const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

// Each fills a square of 100. Fonts are no use here: phones draw the suit signs as emoji.
/** @type {Record<string, string>} */
const PIPS = {
  C: "M50 2a22 22 0 0 0-17 36A22 22 0 1 0 46 69q-1 19-14 29h36Q55 88 54 69a22 22 0 1 0 13-31A22 22 0 0 0 50 2z",
  D: "M50 0Q68 28 90 50 68 72 50 100 32 72 10 50 32 28 50 0z",
  H: "M50 97C38 76 4 57 4 30 4 2 42-4 50 26 58-4 96 2 96 30 96 57 62 76 50 97z",
  S: "M50 0C38 22 6 38 6 60c0 22 30 27 40 9q-1 19-14 29h36Q55 88 54 69c10 18 40 13 40-9C94 38 62 22 50 0z",
};

/** @param {string} rank */
export const rankLabel = (rank) => (rank === "T" ? "10" : rank);

/**
 * "QH" is "queen of hearts".
 * @param {string | null} code
 */
export const cardName = (code) =>
  code ? `${RANK_NAMES[code[0]] ?? code[0]} of ${SUIT_NAMES[code[1]]}` : "unknown card";

/**
 * "TH" is "10♥".
 * @param {string} code
 */
export const cardText = (code) => rankLabel(code[0]) + "♣♦♥♠"[SUITS.indexOf(code[1])];

/** @type {(suit: string, x: number, y: number, size: number) => SVGElement} */
const pip = (suit, x, y, size) =>
  svg("path", { class: "ink", d: PIPS[suit], transform: `translate(${x} ${y}) scale(${size / 100})` });

/** @type {(text: string, x: number, y: number, size: number, anchor?: string) => SVGElement} */
const writing = (text, x, y, size, anchor = "start") =>
  svg("text", { class: "ink", x, y, "font-size": size, "text-anchor": anchor }, text);

/** @param {string} kind */
const outline = (kind, height = 140) =>
  svg("rect", { class: kind, x: 1, y: 1, width: 98, height: height - 2, rx: 9 });

/** @param {string} label @param {string} classes @param {number} height @param {Content[]} parts */
function drawing(label, classes, height, ...parts) {
  const attributes = { class: `card ${classes}`, viewBox: `0 0 100 ${height}`, role: "img" };
  return svg("svg", { ...attributes, "aria-label": label }, parts);
}

/** @param {string | null} code */
const colour = (code) => (code && "DH".includes(code[1]) ? "red" : "");

/**
 * A face-up card such as "QH"; null is one that could not be read.
 * @param {string | null} code
 */
export function card(code) {
  const face = code
    ? [writing(rankLabel(code[0]), 9, 62, 74), pip(code[1], 36, 74, 56)]
    : writing("?", 50, 100, 86, "middle");
  return drawing(cardName(code), colour(code), 140, outline("face"), face);
}

/**
 * A card small enough for a line of text.
 * @param {string | null} code
 */
export function cardChip(code) {
  const face = code
    ? [writing(rankLabel(code[0]), 29, 51, 54, "middle"), pip(code[1], 54, 13, 38)]
    : writing("?", 50, 51, 54, "middle");
  return drawing(cardName(code), `chip ${colour(code)}`, 64, outline("face", 64), face);
}

export function cardBack() {
  const panel = svg("rect", { class: "back", x: 8, y: 8, width: 84, height: 124, rx: 4 });
  const diamonds = "M50 20 82 70 50 120 18 70zM50 45 66 70 50 95 34 70z";
  const pattern = svg("path", { class: "pattern", d: diamonds });
  return drawing("face-down card", "", 140, outline("face"), panel, pattern);
}

/** Where a card could lie. */
export const cardSpot = (label = "no card") => drawing(label, "", 140, outline("spot"));
