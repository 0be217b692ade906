// Plays a film slowly, in a loop, and steps through it by key, button or drag.

import { ApiError } from "../api.js";
import { clock, h } from "../dom.js";
import { SAME_S } from "./film.js";
import { Stage, isDown } from "./stage.js";
import { Timeline } from "./timeline.js";

export const SPEEDS = [0.05, 0.125, 0.25, 0.5, 1];
const HOLD_LAST_S = 0.7;
// Time spent waiting for a picture is not played.
const LONGEST_TICK_S = 0.1;
const DRAG_PX_A_FRAME = 24;

const nextPaint = () => new Promise(requestAnimationFrame);

export class Player {
  frame;
  /** Added to a frame's number, so that it is the number that the verdict uses. */
  numberShift = 0;
  #stage = new Stage("The replay. Drag sideways, or use the arrow keys, to step through it");
  #counter = h("output", { class: "number", "aria-live": "off" });
  #note = h("p", { class: "stage-note" }, h("span", { class: "loading" }, "Fetching the frames"));
  #toggle = h("button", { type: "button", class: "toggle", onclick: () => this.play(!this.#playing) }, "Play");
  #playing = null;
  #queue = Promise.resolve();
  #sought;
  #handled = false;

  /** `loop` is the part of the film that repeats. `onTap` is told where the picture was tapped, and `onFrame` of each frame shown. */
  constructor(film, { loop, speed, contacts = [], onTap, onFrame }) {
    Object.assign(this, { film, loop, contacts, onFrame });
    this.timeline = new Timeline([film.start, film.end], (t) => this.seek(t));
    const option = (value) => h("option", { value, selected: value === speed }, `${value}×`);
    this.speed = h("select", { "aria-label": "Speed" }, SPEEDS.map(option));
    const stepper = (by, label, text) =>
      h("button", { type: "button", "aria-label": label, onclick: () => this.step(by) }, text);
    const buttons = [stepper(-1, "Previous frame", "‹ Frame"), this.#toggle, stepper(1, "Next frame", "Frame ›")];
    this.element = h(
      "div",
      { class: "stack finish-player" },
      h("div", { class: "theatre" }, this.#stage.element, this.#note),
      this.timeline.element,
      h("div", { class: "row spread" }, h("div", { class: "row steppers" }, buttons), h("div", { class: "row" }, this.#counter, this.speed)),
    );
    this.#followDrags(this.#stage.element, onTap);
  }

  /** Handle a key pressed anywhere in the photo finish. */
  pressed(event) {
    const steps = { ArrowLeft: -1, ",": -1, ArrowRight: 1, ".": 1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
    if (steps) this.step(steps);
    else if (event.key === " " && !event.target.matches("button")) this.play(!this.#playing);
    else return;
    event.preventDefault();
  }

  /** Play, or for those who want less motion, stand at `t`. Someone already stepping is left to it. */
  start(t = this.loop[0]) {
    if (this.#handled) return this.frame && this.#count();
    return matchMedia("(prefers-reduced-motion: reduce)").matches ? this.seek(t) : this.play(true);
  }

  step(by) {
    this.play(false);
    return this.#show(() => {
      const t = this.frame?.t ?? this.loop[0];
      return by > 0 ? this.film.after(t) : this.film.before(t);
    });
  }

  seek(t) {
    this.play(false);
    this.#sought = t;
    return this.#show(() => this.#sought === t && this.film.at(t));
  }

  async useFilm(film) {
    this.film = film;
    await this.#show(() => film.at(this.frame?.t ?? this.loop[0]));
  }

  async play(on) {
    const run = (this.#playing = on ? {} : null);
    const wanted = () => run === this.#playing || !this.frame;
    this.#handled = true;
    this.#toggle.textContent = on ? "Pause" : "Play";
    const [start, end] = this.loop;
    let t = this.frame && this.frame.t < end - SAME_S ? this.frame.t : start;
    let last = performance.now();
    while (run && run === this.#playing && this.element.isConnected) {
      await this.#show(() => wanted() && this.film.at(Math.min(t, end)), wanted);
      if (!this.frame) return this.play(false);
      const now = await nextPaint();
      t += Math.min(Math.max(0, now - last) / 1000, LONGEST_TICK_S) * this.speed.value;
      last = now;
      if (t > end + HOLD_LAST_S * this.speed.value) t = start;
    }
  }

  // One after another, so that five quick presses are five frames. A picture that comes after a
  // pause is no longer `wanted`: the next step counts from the frame that was on show.
  #show(find, wanted = () => true) {
    return (this.#queue = this.#queue.then(async () => {
      try {
        const { film } = this;
        const frame = await find();
        if (frame === undefined && !this.frame) this.#note.textContent = "No video was kept of this moment.";
        const image = frame && frame !== this.frame && (await film.picture(frame));
        if (image && film === this.film && wanted()) this.#draw(frame, image);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        Object.assign(this.#note, { hidden: false, textContent: error.message });
        this.play(false);
      }
    }));
  }

  #draw(frame, image) {
    this.frame = frame;
    this.#note.hidden = true;
    this.#stage.show(image, this.film.zoom, this.contacts.filter((contact) => isDown(contact, frame)));
    this.#count();
    this.film.warm(frame.t);
    this.onFrame?.(frame);
  }

  #count() {
    const { number, t } = this.frame;
    const words = `Frame ${number + this.numberShift} at ${clock(t, 3)}`;
    this.#counter.textContent = words;
    this.timeline.moveTo(t, words);
  }

  #followDrags(surface, onTap) {
    let from = null;
    let dragged = false;
    surface.addEventListener("pointerdown", (event) => {
      [from, dragged] = [event.clientX, false];
      surface.setPointerCapture(event.pointerId);
    });
    surface.addEventListener("pointermove", ({ clientX }) => {
      while (from !== null && Math.abs(clientX - from) >= DRAG_PX_A_FRAME) {
        const by = Math.sign(clientX - from);
        [from, dragged] = [from + by * DRAG_PX_A_FRAME, true];
        this.step(by);
      }
    });
    surface.addEventListener("lostpointercapture", () => (from = null));
    surface.addEventListener("click", ({ clientX, clientY }) => {
      const { left, top, width, height } = surface.getBoundingClientRect();
      if (!dragged) onTap?.((clientX - left) / width, (clientY - top) / height);
    });
  }
}
