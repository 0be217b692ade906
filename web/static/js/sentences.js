// The events of Spit and Speed in words. Each function gives nodes, so that names stay text and cards are drawn.

import { cardChip } from "./cards.js";
import { h, player } from "./dom.js";

const FLAG_TITLES = {
  wrong_rank: "Wrong rank",
  closed_pile: "Closed pile",
  early_slap: "Early slap",
  early_flip: "Early flip",
  illegal_stack: "Illegal stack",
  illegal_fill: "Illegal fill",
  too_many_piles: "Too many piles",
  early_pickup: "Early pick-up",
  reserve_play: "Played from the reserve",
  misdeal: "Misdeal",
  duplicate_card: "Card seen twice",
  no_shout: "No shout",
  impossible_move: "Impossible move",
};

const plain = (keyword) => String(keyword).replaceAll("_", " ");
export const flagTitle = (flag) => FLAG_TITLES[flag.kind] ?? plain(flag.kind);
export const nameOf = (record, seat) =>
  record.players?.[seat] || { top: "Top", bottom: "Bottom" }[seat] || "Someone";
export const who = (record, seat) => (seat ? player(seat, nameOf(record, seat)) : "Someone");

/** A count of cards, which may be known only roughly. */
export const range = ({ low, high }) => (low === high ? String(low) : `${low}–${high}`);

export const flagBadge = ({ certainty }) =>
  certainty === "sure" ? h("span", { class: "badge foul" }, "Foul") : h("span", { class: "badge query" }, "Query");

const pile = (event) => (event.pile ? ` the ${event.pile} pile` : " a pile");
const chip = (event) => [cardChip(event.card ?? null), event.card && event.rank_sure === false ? " (unclear)" : ""];

const DOINGS = {
  deal: () => " deals",
  flip: (e) => [" flips ", chip(e), ` ${e.pile ?? ""}`],
  play: (e) => [" plays ", chip(e), ` ${e.pile ?? ""}`],
  take_back: (e) => [" takes back ", chip(e)],
  withdraw: (e) => [" loses the race with ", chip(e)],
  tidy: (e) => ` tidies${pile(e)}`,
  slap: (e) => ` slaps${pile(e)}`,
  turn: (e) => [" turns up ", chip(e)],
  stack: (e) => [" stacks ", chip(e), " on ", cardChip(e.onto ?? null)],
  fill: (e) => [" fills a space with ", chip(e)],
  pick_up: () => " picks up the last cards",
  missed_play: (e) => [" could have played ", chip(e)],
};

const HAPPENINGS = {
  flag: (e, record) => [flagBadge(e), " ", e.player && [who(record, e.player), ": "], e.reason],
  round_end: (e, record) => [who(record, e.chooser), ` wins round ${e.round}`],
  game_end: (e, record) => (e.winner ? [who(record, e.winner), " wins the game"] : e.undecided ? "The game is over: who won?" : "Nobody wins"),
  result: (e, record) => ["The players say that ", e.winner ? who(record, e.winner) : "nobody", " won"],
  verdict: (e, record) => (e.first === "too_close" ? "Too close to call" : [who(record, e.first), " was first"]),
  stalemate: () => "Both are stuck, with no reserves",
  gather: () => "The piles are picked up",
  join: () => "The referee joins in mid-play",
  gap: (e) => `Nothing was seen for ${(e.until - e.t).toFixed(1)} s`,
  counts: (e, record) => (e.corrected || record.game !== "speed" ? "The counts were set" : "The referee counts the cards again"),
  rule: (e) => `House rule: ${plain(e.name)} is now “${plain(e.value)}”`,
};

/** Any event of a record, as a short sentence. */
export function describe(event, record) {
  if (DOINGS[event.type]) return [who(record, event.player), DOINGS[event.type](event)];
  return HAPPENINGS[event.type]?.(event, record) ?? plain(event.type);
}

/** Whether `event` is something a player did, which can be changed or removed. */
export const isMove = ({ type }) =>
  (type in DOINGS && type !== "missed_play") || ["stalemate", "gather"].includes(type);
