// Tapping cards in from the whole deck, or photographing them.

import { ApiError, post } from "../api.js";
import { RANKS, SUITS, card, cardChip, cardSpot } from "../cards.js";
import { fill, h } from "../dom.js";
import { action, openDialog } from "../feedback.js";
import { button } from "./table.js";

const HAND_SIZE = 5;
const DECK = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));

// A card that is taken can still be chosen, as it may return from the muck.
function deck(taken, choose) {
  const keys = DECK.map((code) => button(cardChip(code), () => choose(code), { value: code, class: taken.includes(code) ? "taken" : null }));
  return h("div", { class: "poker-deck" }, keys);
}

/** Ask for one card. The dialog stays open if `work` is refused. `extras` are `[label, work]`. */
export function pickCard(title, taken, work, ...extras) {
  const closing = (task) => async (code) => {
    await task(code);
    dialog.close();
  };
  const others = extras.map(([label, task]) => button(label, closing(task)));
  const dialog = openDialog(title, h("div", { class: "stack" }, deck(taken, closing(work)), others));
}

/** Ask for a player's five cards, starting from those known. */
export function pickHand(table, seat) {
  let chosen = table.hand.seats[seat].cards;
  const others = table.taken.filter((code) => !chosen.includes(code));
  const row = h("div", { class: "poker-cards poker-chosen" });
  const keys = deck(others, (code) => show(chosen.includes(code) ? chosen.filter((c) => c !== code) : [...chosen, code]));

  function show(cards) {
    chosen = cards;
    const spots = Array.from({ length: Math.max(0, HAND_SIZE - chosen.length) }, () => cardSpot());
    fill(row, chosen.slice(0, HAND_SIZE + 2).map(card), spots);
    for (const key of keys.children) key.setAttribute("aria-pressed", chosen.includes(key.value));
  }

  const onchange = action(async () => {
    const [photo] = file.files;
    file.value = "";
    if (!photo) return;
    camera.setAttribute("aria-busy", "true");
    const { cards } = await post("/api/super-spit/photo", photo).finally(() => camera.removeAttribute("aria-busy"));
    const own = cards.filter((code) => !others.includes(code));
    if (!own.length) throw new ApiError("No new card could be read. Spread them so that each corner shows, or tap them in.");
    show(own.length >= HAND_SIZE ? own : [...new Set([...chosen, ...own])]);
  });
  const file = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true, onchange });
  const camera = h("button", { type: "button", onclick: () => file.click() }, "Photograph");
  const save = button("Save", async () => {
    await table.enter({ type: "show", player: seat, cards: chosen });
    dialog.close();
  }, { class: "primary" });
  show(chosen);
  const content = h("div", { class: "stack" }, row, keys, h("div", { class: "row spread" }, save, camera, file));
  const dialog = openDialog(`${table.name(seat)}'s five cards`, content);
}
