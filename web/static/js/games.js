// The two games of the table view, and changing from one to the other.

import { get, patch, post } from "./api.js";
import { h, redraw } from "./dom.js";
import { action, confirmed } from "./feedback.js";

export const TITLES = { spit: "Spit", speed: "Speed" };

/** Resolves to whether the game in `state` may be left: it is over, or the players agree. */
export async function mayLeave(state, label) {
  const unfinished = ["playing", "paused"].includes(state.phase) && state.events.length > 0;
  return !unfinished || confirmed(`${label}?`, "This game is not over. It stays in the library as it stands.", label);
}

/** Start `game` between the same people, and remember it as their game. */
export async function switchGame(state, game) {
  const named = state.game in TITLES && Object.values(state.players).some(Boolean);
  await patch("/api/settings", { game, ...(named && { players: { [game]: state.players } }) });
  // A game that has begun is not ended by a setting.
  if ((await get("/api/state")).game !== game) await post("/api/new-game", { game });
}

const DECLINED = "declined-switch";

/** Offer to switch if the table plainly shows the other game. A refusal holds for this game. */
export function offerSwitch(container, state) {
  const game = state.view.other_game;
  const open = game in TITLES && game !== state.game && sessionStorage.getItem(DECLINED) !== state.id;
  const decline = () => {
    sessionStorage.setItem(DECLINED, state.id);
    offerSwitch(container, state);
  };
  container.hidden = !open;
  redraw(container, open && [game, state.id, state.players], () => open && [
    h("p", null, `This looks like ${TITLES[game]}, not ${TITLES[state.game]}.`),
    h("div", { class: "row" },
      h("button", { type: "button", class: "primary", onclick: action(() => switchGame(state, game)) }, `Switch to ${TITLES[game]}`),
      h("button", { type: "button", onclick: decline }, `Keep ${TITLES[state.game]}`)),
  ]);
}
