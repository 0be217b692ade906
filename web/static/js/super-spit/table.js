// What every part of the pages asks of an evening's record.

import { byId, h, redraw } from "../dom.js";
import { correct, enter } from "../entries.js";
import { action } from "../feedback.js";
import { me } from "../me.js";
import { tooSoon } from "./double-tap.js";

export const GAME = "super_spit";
export const NOT_BEGUN = "No evening of Super Spit has begun. This page changes when the dealer starts one.";
export const DECLARATIONS = [["high", "High"], ["low", "Low"], ["swing", "Swing"]];

/** One hand of a record. `changed` is called with the record after each thing entered. */
export class Table {
  constructor(record, number, changed) {
    this.record = record;
    this.hand = record.hands.find((hand) => hand.number === number) ?? record.hands.at(-1) ?? null;
    this.changed = changed;
    this.byTap = record.setup.chips === "tap";
    this.nextNumber = (record.hands.at(-1)?.number ?? 0) + 1;
  }

  name = (seat) => this.record.players[seat];

  get live() {
    return Object.keys(this.hand.seats).filter((seat) => !this.hand.seats[seat].fold);
  }

  /** The seats of those who have not gone home. */
  get present() {
    return Object.keys(this.record.players).filter((seat) => !this.record.away.includes(seat));
  }

  /** The seats whose secret choice is being made on somebody else's phone. */
  get byPhone() {
    const secret = this.record.setup.declare === "phones" && !this.hand?.revealed;
    return secret ? me.seats_taken.filter((seat) => seat !== me.seat) : [];
  }

  /** Every card known to be out of the deck. */
  get taken() {
    const held = Object.values(this.hand.seats).flatMap((seat) => seat.cards);
    return [...held, ...this.hand.common.map(({ card }) => card)];
  }

  /** Enter moves in this hand: all of them, or none. */
  async enter(...moves) {
    const numbered = moves.map((move) => ({ hand: this.hand?.number, ...move }));
    this.changed(await enter(`/api/super-spit/${encodeURIComponent(this.record.id)}/moves`, { moves: numbered }));
  }

  /**
   * Enter a player's action for the turn on show, and for no later one.
   * @param {Json} move
   */
  async act(move) {
    if (!tooSoon()) await this.enter({ ...move, turn: this.byTap ? this.hand.turn_number : null });
  }

  async correct(request) {
    this.changed(await correct(this.record, request));
  }

  /** Draw a section, or hide it if `draw` gives nothing. It is left alone until `data` changes. */
  section(id, data, draw) {
    const element = byId(id);
    redraw(element, [this.record.id, this.record.players, this.hand?.number, data], () => draw(this));
    element.hidden = !element.hasChildNodes();
  }
}

/** The dealer's page for one hand, or for whichever is the last. */
export const pageOf = (record, hand) => `/super-spit?game=${encodeURIComponent(record.id)}${hand ? `&hand=${hand.number}` : ""}`;

export const button = (label, work, attributes) =>
  h("button", { type: "button", onclick: action(work), ...attributes }, label);

export const nameTag = (name) => h("bdi", { class: "poker-name" }, name);
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
export const field = (label, input) => h("label", { class: "field" }, h("span", null, label), input);

export const chipsInput = (attributes) =>
  h("input", { type: "number", inputmode: "numeric", class: "poker-chips", min: 0, required: true, ...attributes });

/** `work` is given the form's data. */
export function form(work, ...children) {
  const element = h("form", { class: "stack", onsubmit: action(() => work(new FormData(element))) }, children);
  return element;
}
