// Show me your deck: look at the cards, fix what was misread, and save the result.

import { get, post } from "./api.js";
import { cardPicker, pickedCard } from "./card-picker.js";
import { RANKS, SUITS, cardChip, cardText } from "./cards.js";
import { byId, fill, h } from "./dom.js";
import { follow } from "./events.js";
import { action, confirmed, openDialog, toast } from "./feedback.js";
import { livePicture } from "./picture.js";

const DECK = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));
const fields = byId("lesson").elements;
// Each is {id, card, sure, fixed}; a card of null is something that is not a card.
let detections = [];

const portrait = ({ id }) =>
  h("img", { src: `/api/decks/sightings/${id}.jpg`, alt: "Corner read as", width: 108, height: 144 });

/** A doubtful reading teaches nothing until a person has looked at it. */
const settled = (seen) => seen.sure || seen.fixed;

function tile(seen) {
  const twice = seen.card && detections.some((other) => other !== seen && other.card === seen.card);
  const note = seen.fixed ? ["good", "Checked"] : !seen.sure ? ["warn", "Unsure"] : twice && ["query", "Twice"];
  return h(
    "li",
    null,
    h(
      "button",
      { type: "button", "data-key": seen.id, onclick: () => fix(seen) },
      portrait(seen),
      seen.card ? cardChip(seen.card) : h("span", { class: "small" }, "Not a card"),
      note && h("span", { class: `badge ${note[0]}` }, note[1]),
    ),
  );
}

function drawSightings() {
  const missing = DECK.filter((code) => !detections.some((seen) => seen.card === code));
  const unsure = detections.filter((seen) => !settled(seen)).length;
  const doubts = unsure ? ` ${unsure} unsure, which will be left out unless you check them.` : "";
  byId("tally").textContent = detections.length
    ? `${DECK.length - missing.length} of 52 cards seen. Press any that is wrong.${doubts}`
    : "What is read appears here. To set only the letters, save without showing any cards.";
  byId("missing").textContent =
    detections.length && missing.length ? `Not seen yet: ${missing.map(cardText).join(" ")}` : "";
  byId("clear").hidden = !detections.length;
  const inOrder = detections.toSorted((a, b) => DECK.indexOf(a.card) - DECK.indexOf(b.card));
  fill(byId("detections"), inOrder.map(tile));
}

function fix(seen) {
  function settle(card) {
    Object.assign(seen, { card, fixed: true });
    dialog.close();
    drawSightings();
  }
  const form = h(
    "form",
    { class: "stack", onsubmit: action(() => settle(pickedCard(new FormData(form)))) },
    portrait(seen),
    cardPicker(seen.card ?? undefined),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary" }, "That is the card"),
      h("button", { type: "button", onclick: () => settle(null) }, "Not a card"),
    ),
  );
  // The picker's "Unknown" is for a move that nobody saw.
  form.querySelector('[value="?"]').closest("label").remove();
  const dialog = openDialog("Which card is this?", form);
}

async function look(photo) {
  const query = new URLSearchParams({ name: fields.deck.value, letters: fields.letters.value });
  const { cards, letters } = await post(`/api/decks/look?${query}`, photo);
  if (letters !== fields.letters.value) {
    fields.letters.value = letters;
    toast(`This deck is lettered ${[...letters].join(", ")}, so that is now chosen.`);
  } else if (!cards.length) {
    toast("No cards were found. Move closer, or add light.", "warn");
  }
  detections = [...detections, ...cards];
  drawSightings();
}

function drawDecks({ decks, in_use: inUse }) {
  const use = (name) => action(async () => drawDecks(await post("/api/decks/use", { name })));
  const forget = (name) =>
    action(async () => {
      if (await confirmed("Forget this deck?", `To use “${name}” again you would show it again.`, "Forget")) {
        drawDecks(await post("/api/decks/forget", { name }));
      }
    });
  const row = ({ name, letters }) =>
    h(
      "li",
      { class: "row spread" },
      h("span", null, h("bdi", null, name ?? "Any ordinary deck"), " ", h("span", { class: "small muted" }, letters ?? "must be shown again")),
      h(
        "span",
        { class: "row" },
        name === inUse
          ? h("span", { class: "badge good" }, "In use")
          : h("button", { class: "small", onclick: use(name) }, "Use"),
        name !== null && h("button", { class: "small quiet", onclick: forget(name) }, "Forget"),
      ),
    );
  fill(byId("decks"), [{ name: null, letters: "JQK" }, ...decks].map(row));
}

function clear() {
  detections = [];
  drawSightings();
}

async function save() {
  const cards = Object.fromEntries(detections.filter(settled).map((seen) => [seen.id, seen.card]));
  const { decks, in_use: inUse } = await get("/api/decks");
  const isEmpty = !Object.keys(cards).length && !decks.some(({ name }) => name === fields.deck.value.trim());
  if (isEmpty && inUse !== null) {
    const warning = `No cards have been shown, so it would have only its letters. It would be used in place of “${inUse}”.`;
    if (!(await confirmed("Save an empty deck?", warning, "Save it"))) return;
  }
  drawDecks(await post("/api/decks", { name: fields.deck.value, letters: fields.letters.value, cards }));
  clear();
  toast("Saved. The referee now reads this deck.");
}

const lookAtPhoto = action(async () => {
  const [photo] = byId("photo").files;
  byId("photo").value = "";
  if (photo) await look(photo);
});

byId("look").addEventListener("click", action(() => look()));
byId("choose").addEventListener("click", () => byId("photo").click());
byId("photo").addEventListener("change", () => lookAtPhoto({ currentTarget: byId("choose") }));
byId("clear").addEventListener("click", clear);
byId("lesson").addEventListener("submit", action(save));
// The name comes first, long before there is anything to save.
fields.deck.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

const picture = livePicture(byId("picture"), { zones: false });
follow({
  onState(state) {
    const running = Boolean(state.camera?.running);
    byId("picture").hidden = byId("look").hidden = !running;
    byId("no-camera").hidden = running;
    picture.show(state);
  },
});
drawSightings();
action(async () => {
  const saved = await get("/api/decks");
  const inUse = saved.decks.find(({ name }) => name === saved.in_use);
  if (inUse) [fields.deck.value, fields.letters.value] = [inUse.name, inUse.letters ?? "JQK"];
  drawDecks(saved);
})();
