// What the dealer enters at the end of a hand: the declarations, and the pots of real chips.
// Phones and the camera change the hand meanwhile, so each field stays for as long as it applies.

import { choiceRow } from "../card-picker.js";
import { byId, fill, h, redraw, redrawEach } from "../dom.js";
import { DECLARATIONS, button, chipsInput, field, form } from "./table.js";

/** @typedef {import("./table.js").Table} Table */

/**
 * Who has yet to declare, once it is time to.
 * @param {Table} table
 */
export function silent({ hand, live, byTap }) {
  const time = live.length > 1 && !(byTap && ["betting", "replacing"].includes(hand.stage));
  return time ? live.filter((seat) => !hand.seats[seat].declared) : [];
}

/** @param {FormData} fields @param {string[]} seats */
function movesIn(fields, seats) {
  const moves = seats
    .filter((seat) => fields.has(`said ${seat}`))
    .map((seat) => ({ type: "declare", player: seat, declaration: fields.get(`said ${seat}`) }));
  const pots = fields.getAll("pot").map((chips, place) => ({ chips, players: fields.getAll(`in ${place}`) }));
  return pots.length ? [...moves, { type: "pots", pots }] : moves;
}

class EndingForm {
  #summary = h("summary");
  #choices = h("div", { class: "columns", style: { "--column": "14rem" } });
  #declarations;
  #pots = h("div", { class: "stack" });
  #sidePots = h("div", { class: "row" },
    button("Add a side pot", () => this.#addSidePot(), { class: "small" }),
    button("Remove it", () => this.#pots.children.length > 1 && this.#pots.lastChild?.remove(), { class: "small quiet" }));

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.byPhone = table.record.setup.declare === "phones";
    this.#declarations = this.byPhone ? h("details", null, this.#summary, this.#choices) : this.#choices;
    this.element = form(
      (/** @type {FormData} */ sent) => this.table.enter(...movesIn(sent, this.waiting)),
      this.#declarations,
      !table.byTap && [this.#pots, this.#sidePots],
      h("button", { class: "primary" }, "Settle"),
    );
  }

  /** Those whose declaration the dealer may enter. */
  get waiting() {
    return silent(this.table).filter((seat) => !this.table.byPhone.includes(seat));
  }

  /** @param {Table} table */
  update(table) {
    this.table = table;
    const { hand, live } = table;
    redrawEach(this.#choices, this.waiting.map((seat) => [seat, table.name(seat)]), ([seat, name]) => {
      const row = choiceRow(name, `said ${seat}`, /** @type {[string, string][]} */ (DECLARATIONS));
      for (const input of row.querySelectorAll("input")) input.required = !this.byPhone;
      return row;
    });
    this.#declarations.hidden = this.waiting.length === 0;
    fill(this.#summary, hand.revealed ? "Enter a late declaration" : "Declare for a player with no phone");
    if (table.byTap) return;
    redraw(this.#pots, [hand.pots, hand.carried_in], () =>
      (hand.pots.length ? hand.pots : [null]).map((/** @type {Json | null} */ pot, /** @type {number} */ place) => this.#pot(place, pot)));
    this.#sidePots.hidden = live.length < 3 && this.#pots.children.length < 2;
    this.#showWhoIsIn();
  }

  /** @param {number} place @param {Json | null} pot */
  #pot(place, pot) {
    const { hand, name } = this.table;
    const carried = hand.carried_in ? `, with the ${hand.carried_in} carried` : "";
    /** @param {string} seat */
    const tick = (seat) =>
      h("label", { class: "check" },
        h("input", { type: "checkbox", name: `in ${place}`, value: seat, checked: pot?.players?.includes(seat) ?? true }),
        name(seat));
    return h("div", { class: "stack" },
      field(place ? `Side pot ${place}` : `Chips in the pot${carried}`, chipsInput({ name: "pot", value: pot?.chips })),
      place > 0 && h("fieldset", null, h("legend", null, `Who is in side pot ${place}`), h("div", { class: "row" }, Object.keys(hand.seats).map(tick))));
  }

  #addSidePot() {
    const place = this.#pots.children.length;
    if (place < this.table.live.length - 1) this.#pots.append(this.#pot(place, null));
    this.#showWhoIsIn();
  }

  #showWhoIsIn() {
    for (const label of this.#pots.querySelectorAll("label.check")) {
      const tick = /** @type {HTMLInputElement} */ (label.firstElementChild);
      tick.disabled = !this.table.live.includes(tick.value);
      label.toggleAttribute("hidden", tick.disabled);
    }
  }
}

/** @type {{key: string, form: EndingForm} | null} */
let current = null;

/** @param {Table} table */
export function showEnding(table) {
  const { hand, record } = table;
  const section = byId("ending");
  section.hidden = !hand;
  if (!hand) return;
  const key = `${record.id} ${hand.number}`;
  if (current?.key !== key) current = { key, form: new EndingForm(table) };
  const { form: ending } = current;
  const settled = hand.stage === "settled";
  ending.update(table);
  redraw(section, [key, settled], () =>
    settled ? h("details", null, h("summary", null, "Count the pots again"), ending.element) : [h("h2", null, "End of the hand"), ending.element]);
  section.hidden = table.byTap && ending.waiting.length === 0;
}
