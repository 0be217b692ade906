// What the dealer enters at the end of a hand: the declarations, and the pots of real chips.

import { choiceRow } from "../card-picker.js";
import { h } from "../dom.js";
import { DECLARATIONS, button, chipsInput, field, form } from "./table.js";

function potFields(table, place, pot) {
  const tick = (seat) =>
    h("label", { class: "check" },
      h("input", { type: "checkbox", name: `in ${place}`, value: seat, checked: pot?.players?.includes(seat) ?? true }),
      table.name(seat));
  return [
    field(place ? `Side pot ${place}` : "Chips in the pot", chipsInput({ name: "pot", value: pot?.chips })),
    place > 0 && h("fieldset", null, h("legend", null, `Who is in side pot ${place}`), h("div", { class: "row" }, table.live.map(tick))),
  ];
}

function potsFields(table) {
  const pots = h("div", { class: "stack" });
  const add = (pot) => pots.append(h("div", { class: "stack" }, potFields(table, pots.children.length, pot)));
  (table.hand.pots.length ? table.hand.pots : [null]).forEach(add);
  const sidePots = table.live.length > 2 && h("div", { class: "row" },
    button("Add a side pot", () => pots.children.length < table.live.length - 1 && add(), { class: "small" }),
    button("Remove it", () => pots.children.length > 1 && pots.lastChild.remove(), { class: "small quiet" }));
  return [pots, sidePots];
}

function movesIn(fields, silent) {
  const moves = silent
    .filter((seat) => fields.has(`said ${seat}`))
    .map((seat) => ({ type: "declare", player: seat, declaration: fields.get(`said ${seat}`) }));
  const pots = fields.getAll("pot").map((chips, place) => ({ chips, players: fields.getAll(`in ${place}`) }));
  return pots.length ? [...moves, { type: "pots", pots }] : moves;
}

/** Who has yet to declare, once it is time to. */
export function silent({ hand, live, byTap }) {
  const time = live.length > 1 && !(byTap && ["betting", "replacing"].includes(hand.stage));
  return time ? live.filter((seat) => !hand.seats[seat].declared) : [];
}

export function ending(table) {
  if (!table.hand) return null;
  const waiting = silent(table).filter((seat) => !table.byPhone.includes(seat));
  const choices = waiting.map((seat) => choiceRow(table.name(seat), `said ${seat}`, DECLARATIONS));
  const byPhone = table.record.setup.declare === "phones";
  if (byPhone) choices.forEach((row) => row.querySelectorAll("input").forEach((input) => (input.required = false)));
  if (!choices.length && table.byTap) return null;
  const declarations = byPhone
    ? choices.length > 0 && h("details", null, h("summary", null, table.hand.revealed ? "Enter a late declaration" : "Declare for a player with no phone"), h("div", { class: "stack" }, choices))
    : h("div", { class: "columns", style: { "--column": "14rem" } }, choices);
  const fields = form(
    (sent) => table.enter(...movesIn(sent, waiting)),
    choices.length > 0 && declarations,
    !table.byTap && potsFields(table),
    h("button", { class: "primary" }, "Settle"),
  );
  if (table.hand.stage === "settled") return h("details", null, h("summary", null, "Count the pots again"), fields);
  return [h("h2", null, "End of the hand"), fields];
}
