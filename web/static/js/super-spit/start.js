// Starting an evening, and changing who plays in it.

import { post, put } from "../api.js";
import { byId, h } from "../dom.js";
import { openDialog } from "../feedback.js";
import { chipsInput, field, form } from "./table.js";

const start = JSON.parse(byId("start").dataset.start);

const namesField = (names) =>
  field("Players, one on each line, clockwise from the first to be dealt to",
    h("textarea", { name: "names", rows: 5, required: true, autocomplete: "off" }, names.join("\n")));

const namesIn = (fields) => fields.get("names").split("\n").filter((name) => name.trim());
const valuesIn = (fields, options) => Object.fromEntries(options.map(({ name }) => [name, fields.get(name)]));

function optionFields(options, chosen) {
  const input = ({ name, choices, minimum, default: usual }) => {
    const value = chosen[name] ?? usual;
    if (!choices.length) return chipsInput({ name, value, min: minimum, required: usual !== null, placeholder: "None" });
    return h("select", { name }, choices.map((c) => h("option", { value: c.value, selected: c.value === value }, c.label)));
  };
  return h("div", { class: "columns", style: { "--column": "16rem" } }, options.map((option) => field(option.label, input(option))));
}

/** The form offers what `record`, the evening before, had. */
export function startForm(record) {
  const begin = async (fields) => {
    const [setup, rules] = [valuesIn(fields, start.setup_options), valuesIn(fields, start.options)];
    await post("/api/super-spit", { players: namesIn(fields), setup, rules });
    location.assign("/super-spit");
  };
  return form(
    begin,
    namesField(record ? Object.values(record.players) : start.names),
    optionFields(start.setup_options, record?.setup ?? {}),
    h("details", null, h("summary", null, "House rules"), optionFields(start.options, record?.rules ?? start.rules)),
    h("button", { class: "primary" }, "Start the evening"),
  );
}

function formDialog(title, label, work, ...fields) {
  const submit = async (sent) => {
    await work(sent);
    dialog.close();
  };
  const dialog = openDialog(title, form(submit, fields, h("button", { class: "primary" }, label)));
}

export function editPlayers({ record, changed }) {
  const save = async (fields) => changed(await put(`/api/super-spit/${encodeURIComponent(record.id)}/players`, { players: namesIn(fields) }));
  const note = h("p", { class: "muted" }, "Chips and hands stay with the line, so add a newcomer at the end.");
  formDialog("Players", "Save", save, namesField(Object.values(record.players)), note);
}

export function buyChips(table) {
  const { players, setup } = table.record;
  const buy = (fields) => table.enter({ type: "buy_in", hand: table.nextNumber, ...Object.fromEntries(fields) });
  const who = h("select", { name: "player" }, Object.entries(players).map(([seat, name]) => h("option", { value: seat }, name)));
  formDialog("Buy chips for the next hand", "Buy", buy, field("Player", who), field("Chips", chipsInput({ name: "chips", min: 1, value: setup.stack })));
}

export function dealToSome(table) {
  const { players, stacks } = table.record;
  const deal = (fields) => table.enter({ type: "deal", hand: table.nextNumber, players: fields.getAll("seat") });
  const tick = ([seat, name]) =>
    h("label", { class: "check" }, h("input", { type: "checkbox", name: "seat", value: seat, checked: !table.byTap || stacks[seat] > 0 }), name);
  formDialog("Who is in the next hand?", "Deal", deal, Object.entries(players).map(tick));
}
