// Choosing a moment of a game by its video, or by the moves either side of it.

import { clock, fill, h } from "./dom.js";
import { Film } from "./finish/film.js";
import { Player } from "./finish/player.js";
import { describe, isMove } from "./sentences.js";
import { useStyles } from "./styles.js";

const MARGIN_S = 1;
const AFTER_THE_LAST_S = 10;

/**
 * A time between the moves at `t` and those before them.
 * @param {Json[]} moves
 * @param {number} t
 */
export const timeBefore = (moves, t) => (t + Math.max(moves.findLast((move) => move.t < t)?.t ?? 0, t - MARGIN_S)) / 2;

/** @param {Json[]} moves @param {number} t */
const timeAfter = (moves, t) => (t + Math.min(moves.find((move) => move.t > t)?.t ?? Infinity, t + MARGIN_S)) / 2;

/**
 * Starts at `start`. Put `element` in the page at once; `chosen()` gives the time on show.
 * @param {Json} record
 * @param {number} start
 */
export function momentPicker(record, start) {
  /** @type {Json[]} */
  const moves = record.events.filter(isMove);
  const last = moves.at(-1)?.t ?? 0;
  // A live game ends at its present, `record.t`.
  const end = Math.max(start, last, record.t ?? last + AFTER_THE_LAST_S);
  const span = [Math.max(0, Math.min(start, (moves[0]?.t ?? 0) - MARGIN_S)), end];
  const film = new Film(`/api/games/${encodeURIComponent(record.id)}`, /** @type {any} */ (span));
  let t = start;
  // The frame nearest to a time may lie on the other side of a move, or far off where none was kept.
  let jumps = 0;

  const place = () => moves.filter((move) => move.t <= t).length;
  /** @param {string} label @param {string} text @param {() => number} time */
  const stepper = (label, text, time) => h("button", { type: "button", "aria-label": label, onclick: () => jump(time()) }, text);
  const earlier = stepper("One move earlier", "« Move", () => timeBefore(moves, moves[place() - 1].t));
  const later = stepper("One move later", "Move »", () => Math.min(end, timeAfter(moves, moves[place()].t)));
  const between = h("ol", { class: "list events between", "aria-label": "Where it goes" });

  /** @param {Json | undefined} move */
  const row = (move) => move && h("li", { class: "event" }, h("time", null, clock(move.t, 1)), h("span", { class: "words" }, describe(move, record)));

  /** @param {number} time */
  function show(time) {
    t = time;
    const at = place();
    const here = h("li", { class: "event", "aria-current": true }, h("time", null, clock(t, 1)), h("strong", null, "The missed move"));
    fill(between, row(moves[at - 1]), here, row(moves[at]));
    [earlier.disabled, later.disabled] = [at === 0, at === moves.length];
  }

  /** @param {number} time */
  async function jump(time) {
    show(time);
    jumps += 1;
    await player.seek(time).finally(() => (jumps -= 1));
    video.hidden = !player.frame;
  }

  /** @param {{t: number}} frame */
  const onFrame = (frame) => jumps === 0 && show(frame.t);
  const player = new Player(film, /** @type {any} */ ({ loop: span, speed: 0.5, onFrame }));
  player.element.addEventListener("keydown", (event) => player.pressed(event));
  const video = h("div", { class: "stack" }, h("p", { class: "muted" }, "Stop where the card or the hand lands."), player.element);
  useStyles("finish");
  jump(start);

  const element = h("div", { class: "stack moment-picker" }, video, between, h("div", { class: "row spread" }, earlier, later));
  return { element, chosen: () => t };
}
