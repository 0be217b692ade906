// A player's phone: their turn, their secret declaration and the showdown.

import { card } from "../cards.js";
import { byId, h, redraw } from "../dom.js";
import { follow } from "../events.js";
import { confirmed } from "../feedback.js";
import { UNREACHABLE, showTroubles } from "../troubles.js";
import { silent } from "./ending.js";
import { result, stacks } from "./results.js";
import { status } from "./status.js";
import { DECLARATIONS, GAME, Table, button } from "./table.js";
import { turn } from "./turn.js";

const seat = new URLSearchParams(location.search).get("seat");

function chooseSeat(players) {
  if (!players.length) return h("p", null, "No evening of Super Spit has begun. This page changes when the dealer starts one.");
  const link = ([number, name]) => h("a", { class: "button", href: `?seat=${number}` }, name);
  return [h("h2", null, "Who are you?"), players.map(link)];
}

function declare(table) {
  const mine = table.hand?.seats[seat];
  if (!mine || mine.fold || mine.declaration || table.record.setup.declare !== "phones") return null;
  if (mine.declared) return h("p", null, "Your declaration is in. Nobody sees it until all are.");
  if (!silent(table).includes(seat)) return null;
  const choice = ([declaration, label]) =>
    button(label, async () => {
      if (await confirmed(`Declare ${declaration}?`, "It cannot be changed.", "Declare")) {
        await table.enter({ type: "declare", player: seat, declaration });
      }
    });
  return [
    h("h2", null, "Your declaration"),
    h("p", { class: "muted" }, "After the last bet, shield your phone and choose. All are shown together."),
    h("div", { class: "poker-declare" }, DECLARATIONS.map(choice)),
  ];
}

function draw(state) {
  const players = Object.entries(state.game === GAME ? state.players : {});
  const name = players.find(([number]) => number === seat)?.[1];
  byId("name").textContent = name ?? "Your seat";
  byId("choose").hidden = Boolean(name);
  byId("seated").hidden = !name;
  if (!name) return redraw(byId("choose"), players, chooseSeat);
  const table = new Table(state, null, () => {});
  const { hand } = table;
  table.section("status", hand, status);
  table.section("common", hand?.common, () => hand?.common.map((dealt) => card(dealt.card)));
  table.section("turn", hand, () => turn(table, seat));
  table.section("declare", hand && [hand.seats[seat], silent(table).includes(seat)], declare);
  table.section("result", hand, result);
  table.section("stacks", [state.stacks, state.bought, state.carried], stacks);
}

follow({ onState: draw, onLink: (up) => showTroubles(byId("troubles"), up ? [] : [UNREACHABLE]) });
