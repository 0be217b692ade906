// The table view: follows the live game and wires up its controls.

import { get, post } from "../api.js";
import { card } from "../cards.js";
import { addMove, editMove, setCounts, undo } from "../corrections.js";
import { byId, fill } from "../dom.js";
import { follow } from "../events.js";
import { action, confirmed } from "../feedback.js";
import { noticeVerdicts, openReview } from "../finish/open.js";
import { openFlag } from "../flag-clip.js";
import { shortcuts } from "../keys.js";
import { livePicture } from "../picture.js";
import { UNREACHABLE, showTroubles } from "../troubles.js";
import { keepAwake } from "./awake.js";
import { showBoard } from "./board.js";
import { Caller } from "./caller.js";
import { showLists } from "./lists.js";

const CATCH_UP_MS = 60;

const picture = livePicture(byId("picture"), { beside: true });
const caller = new Caller(byId("sound"));
let state = null;

const open = (event) => (event.type === "flag" ? openFlag : editMove)(state, event);

function showCameraLine({ camera, health }) {
  const facts = camera?.running && [camera.name, camera.size_wh?.join(" × "), health.fps && `${Math.round(health.fps)} fps`];
  byId("camera-line").textContent = facts ? facts.filter(Boolean).join(" · ") : "Choose a camera in the set-up.";
}

function showOtherGame({ game }) {
  const page = `/${game.replaceAll("_", "-")}`;
  // Opened by spitref itself, rather than by someone looking for Spit.
  if (!document.referrer) location.replace(page);
  byId("other-link").href = page;
  byId("welcome").hidden = byId("game").hidden = true;
}

function show(next) {
  state = next;
  byId("connecting").hidden = true;
  byId("other-game").hidden = state.game === "spit";
  if (state.game !== "spit") return showOtherGame(state);
  const running = Boolean(state.camera?.running);
  const begun = state.events.length > 0;
  byId("welcome").hidden = running || begun;
  byId("game").hidden = !running && !begun;
  byId("pause").firstElementChild.textContent = state.phase === "paused" ? "Resume" : "Pause";
  byId("pause").disabled = !running;
  byId("carry-on")?.toggleAttribute("hidden", running);
  byId("undo").disabled = !state.can_undo;
  showTroubles(byId("troubles"), state.health.troubles);
  showBoard(state);
  showLists(state, open);
  showCameraLine(state);
  picture.show(state);
  keepAwake(running);
  caller.watch(state);
  noticeVerdicts(state);
}

function showView(latest) {
  if (state?.game !== "spit") return;
  Object.assign(state, latest);
  showBoard(state);
  picture.showView(state.view);
}

/** Resolves to whether the players went ahead. */
async function startAnother(path, label) {
  const unfinished = ["playing", "paused"].includes(state.phase) && state.events.length > 0;
  const warning = "This game is not over. It stays in the library as it stands.";
  if (unfinished && !(await confirmed(`${label}?`, warning, label))) return false;
  await post(path, { game: "spit" });
  return true;
}

// The stream gives the time only when something changes.
const now = async () => (await get("/api/state")).t;

const CONTROLS = {
  review: () => openReview(state.id),
  pause: () => post(state.phase === "paused" ? "/api/resume" : "/api/pause"),
  undo: () => undo(state),
  counts: async () => setCounts(state, await now()),
  "add-move": async () => addMove(state, await now()),
  swap: () => post("/api/swap-seats"),
  rematch: () => startAnother("/api/rematch", "Start a rematch"),
  "new-game": async () => {
    if (await startAnother("/api/new-game", "Start a new game")) location.assign("/setup#players");
  },
  "play-spit": () => startAnother("/api/new-game", "Start a game of Spit"),
  "carry-on": async () => {
    if (state.phase === "stopped") await post(`/api/games/${encodeURIComponent(state.id)}/continue`);
    await post("/api/camera");
  },
  "last-camera": () => post("/api/camera"),
};
for (const [id, work] of Object.entries(CONTROLS)) byId(id)?.addEventListener("click", action(work));

const press = (id) => () => byId(id).offsetParent && byId(id).click();
shortcuts({ " ": press("review"), p: press("pause"), u: press("undo"), c: press("counts"), a: press("add-move"), m: press("sound") });

fill(byId("welcome-cards"), ["5S", "6H", "7C"].map(card));
follow({
  onState: show,
  onView: showView,
  // After a break the missed calls come first, and only the state behind them shows their age.
  onEvent: (event) => setTimeout(() => state?.game === "spit" && caller.call(event, state), CATCH_UP_MS),
  onLink: (up) => showTroubles(byId("troubles"), up ? (state?.health.troubles ?? []) : [UNREACHABLE]),
  stayAwake: () => caller.on,
});
