// The last ten seconds, with the whole round there to scrub.

import { get } from "../api.js";
import { clock, h } from "../dom.js";
import { nameOf } from "../sentences.js";
import { Film, WHOLE } from "./film.js";
import { Player } from "./player.js";

const LAST_S = 10;
const LEAD_IN_S = 2;
const LONGEST_S = 600;
const ZOOM_SHARE = 0.4;
const MARKED = ["flip", "play", "slap", "flag"];

function zoomAround(x, y) {
  const [left, top] = [x, y].map((at) => Math.min(1 - ZOOM_SHARE, Math.max(0, at - ZOOM_SHARE / 2)));
  return [left, top, left + ZOOM_SHARE, top + ZOOM_SHARE].map((edge) => Number(edge.toFixed(3)));
}

/** `state` is as `/api/state` gives it. `openVerdict` is called with one that is chosen. */
export function review(source, state, openVerdict) {
  const end = state.t;
  const loop = [Math.max(0, end - LAST_S), end];
  const { round } = state.events.findLast((event) => event.t <= loop[0]) ?? state.events[0] ?? {};
  const begun = state.events.find((event) => event.round === round)?.t ?? end;
  const span = [Math.max(0, end - LONGEST_S, Math.min(loop[0], begun - LEAD_IN_S)), end];
  const events = state.events.filter((event) => event.t >= span[0]);

  const onTap = (x, y) => player.useFilm(new Film(source, span, player.film.zoom === WHOLE ? zoomAround(x, y) : WHOLE));
  const player = new Player(new Film(source, span), { loop, speed: 0.5, onTap });
  const marks = events.filter((event) => event.player && MARKED.includes(event.type));
  for (const seat of [...new Set(marks.map((event) => event.player))].sort().reverse()) {
    player.timeline.addLane(seat, h("bdi", null, nameOf(state, seat)), marks.filter((event) => event.player === seat));
  }
  const verdicts = events.filter((event) => event.type === "verdict");
  const link = (verdict) =>
    h("button", { type: "button", onclick: () => openVerdict(verdict) }, `Photo finish at ${clock(verdict.t)}`);
  const help = h("p", { class: "muted small" }, "Tap the picture to zoom; drag it, or press the arrow keys, to step.");
  const element = h("div", { class: "stack review", tabindex: -1 }, player.element, h("div", { class: "row spread" }, help, verdicts.map(link)));

  async function start() {
    player.start();
    const heard = await get(`${source}/waveform?from=${span[0]}&to=${end}`).catch(() => null);
    if (heard?.waveform) player.timeline.addWaveform(heard.waveform);
  }
  return { element, player, start };
}
