// Putting a game right, live or saved. Each `done` is called with the record as ruled afresh.

import { post } from "./api.js";
import { cardPicker, choiceRow, pickedCard } from "./card-picker.js";
import { clock, fill, h } from "./dom.js";
import { action, openDialog, toast } from "./feedback.js";
import { isHost } from "./me.js";
import { describe, isMove, nameOf, who } from "./sentences.js";

const SEATS = ["top", "bottom"];
const PILES = [["left", "Left"], ["right", "Right"]];
const ADDABLE = [["play", "Play"], ["flip", "Flip"], ["take_back", "Take-back"]];
const GAMES = {
  spit: {
    addable: [...ADDABLE, ["slap", "Slap"]],
    counts: { cards: "Cards at the start of this round", left: "Still to play, in layout and hand", reserve: "In the reserve" },
  },
  speed: { addable: ADDABLE, counts: { left: "Still to play, in hand and draw pile" } },
};
const NOBODY = "nobody";
const WITH_CARD = ["flip", "play", "take_back", "withdraw", "turn", "stack", "fill"];
const WITH_PILE = ["flip", "play", "take_back", "withdraw", "slap"];
const DECK_SIZE = 52;

async function correct(record, request, said, done) {
  const corrected = await post(`/api/games/${encodeURIComponent(record.id)}/corrections`, request);
  toast(said);
  done?.(corrected);
}

function formDialog(title, fields, submitLabel, submit, ...otherButtons) {
  const onsubmit = action(async () => {
    await submit(new FormData(form));
    dialog.close();
  });
  const buttons = h("div", { class: "row spread" }, h("button", { class: "primary" }, submitLabel), otherButtons);
  const form = h("form", { class: "stack", onsubmit }, fields, buttons);
  const dialog = openDialog(title, form);
  form.querySelector("input:checked, input[type=number]")?.focus();
  return dialog;
}

const moveFields = (record, move) => [
  choiceRow("Player", "player", SEATS.map((seat) => [seat, nameOf(record, seat)]), move.player),
  WITH_PILE.includes(move.type) && choiceRow("Pile", "pile", PILES, move.pile),
  WITH_CARD.includes(move.type) && cardPicker(move.card),
];

const chosen = (form) => ({
  player: form.get("player") ?? undefined,
  pile: form.get("pile") ?? undefined,
  card: form.has("rank") ? pickedCard(form) : undefined,
});

/** Change a move's card, player or pile, or remove it. */
export function editMove(record, move, done) {
  const remove = action(async () => {
    await correct(record, { action: "remove", move: move.id }, "Move removed.", done);
    dialog.close();
  });
  const dialog = formDialog(
    "Correct this move",
    [h("p", { class: "notice" }, `${clock(move.t, 1)} `, describe(move, record)), moveFields(record, move)],
    "Save",
    (form) => correct(record, { action: "change", move: move.id, ...chosen(form) }, "Move corrected.", done),
    h("button", { type: "button", class: "danger", onclick: remove }, "It did not happen"),
  );
}

/** Add a move that the camera missed, offering `t` as its time. */
export function addMove(record, t, done) {
  const fields = h("div", { class: "stack" }, moveFields(record, { type: "play" }));
  const kinds = choiceRow("Move", "type", GAMES[record.game].addable, "play");
  kinds.addEventListener("change", ({ target }) => {
    const { player, pile } = chosen(new FormData(target.form));
    fill(fields, moveFields(record, { type: target.value, player, pile }));
  });
  const submit = (form) => {
    const request = { action: "add", type: form.get("type"), t: Number(form.get("t")), ...chosen(form) };
    return correct(record, request, "Move added.", done);
  };
  formDialog("Add a missed move", [kinds, fields, whenField(record, t)], "Add", submit);
}

/** People remember what a move came before, not its time. */
function whenField(record, t) {
  const NEARBY = 30;
  const moves = record.events.filter(isMove);
  const next = moves.filter((move) => move.t <= t).length;
  const before = moves.map((move, index) => {
    const halfway = (move.t + Math.max(moves[index - 1]?.t ?? 0, move.t - 1)) / 2;
    const words = h("span", null, describe(move, record));
    words.querySelectorAll("svg").forEach((drawn) => drawn.replaceWith(drawn.getAttribute("aria-label")));
    return h("option", { value: halfway }, `Before ${clock(move.t, 1)}: ${words.textContent}`);
  });
  const now = h("option", { value: t, selected: true }, `At ${clock(t, 1)}`);
  const options = [before.slice(Math.max(0, next - NEARBY), next), now, before.slice(next, next + NEARBY)];
  return h("label", { class: "field" }, h("span", null, "When"), h("select", { name: "t" }, options));
}

/** Tell the referee what the players have counted at `t`. */
export function setCounts(record, t, done) {
  const input = (kind, seat) =>
    h("label", { class: "field" }, who(record, seat), h("input", { type: "number", name: `${kind} ${seat}`, min: 0, max: DECK_SIZE }));
  const fields = Object.entries(GAMES[record.game].counts).map(([kind, legend]) =>
    h("fieldset", null, h("legend", null, legend),
      h("div", { class: "columns", style: { "--column": "7rem" } }, SEATS.map((seat) => input(kind, seat)))),
  );
  const submit = (form) => {
    const request = { action: "counts", t };
    for (const [name, value] of form) {
      const [kind, seat] = name.split(" ");
      if (value !== "") request[kind] = { ...request[kind], [seat]: Number(value) };
    }
    return correct(record, request, "Counts set.", done);
  };
  const help = h("p", { class: "muted" }, "Fill in what you have counted and leave the rest empty.");
  formDialog("Set the counts", [help, fields], "Set", submit);
}

/** End a game of Speed by the players' word, or overrule how it ended. */
export function sayWhoWon(record, done) {
  const end = record.events.find((event) => event.type === "game_end");
  const choices = [...SEATS.map((seat) => [seat, nameOf(record, seat)]), [NOBODY, "Nobody"]];
  const fields = [
    !end && h("p", { class: "muted" }, "This ends the game."),
    choiceRow("Winner", "winner", choices, end && !end.undecided && (end.winner ?? NOBODY)),
  ];
  const submit = (form) => {
    const winner = form.get("winner") === NOBODY ? null : form.get("winner");
    return correct(record, { action: "winner", winner }, "Result saved.", done);
  };
  formDialog("Who won?", fields, "Save", submit);
}

/** Cancel the last correction that still holds. */
export const undo = (record, done) => correct(record, { action: "undo" }, "Correction undone.", done);

/** The buttons that settle a flag. */
export function flagActions(record, flag, done) {
  const move = record.events.find((event) => event.id === flag.move && isMove(event));
  const button = (label, onclick) => h("button", { type: "button", onclick }, label);
  const settle = (how, said) => action(() => correct(record, { action: how, flag: flag.id }, said, done));
  return h(
    "div",
    { class: "row flag-actions", "data-needs": "correct" },
    button("Dismiss", settle("dismiss", "Flag dismissed.")),
    move && button("Correct the move", () => editMove(record, move, done)),
    isHost && flag.allow && button("We allow that", settle("allow", "Allowed: the house rule is changed.")),
  );
}
