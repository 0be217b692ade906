// Under the picture: when each hand landed and how surely, the sound, and a slider.

import { fill, h, svg } from "../dom.js";

const percent = (share) => `${100 * Math.min(1, Math.max(0, share))}%`;

export class Timeline {
  #lanes = h("div", { class: "lanes" });
  #head = h("i", { class: "head" });

  constructor([start, end], onSeek) {
    this.share = (t) => (t - start) / (end - start);
    this.slider = h("input", { type: "range", min: start, max: end, step: "any", "aria-label": "Time" });
    // A slider that is taken hold of, or sent to the end where it already is, reports no input.
    for (const type of ["input", "pointerdown"]) this.slider.addEventListener(type, () => onSeek(this.slider.valueAsNumber));
    this.slider.addEventListener("keydown", ({ key }) => {
      if (key === "Home" || key === "End") onSeek(key === "Home" ? start : end);
    });
    this.element = h("div", { class: "finish-timeline" }, this.#lanes, this.#head, this.slider);
  }

  moveTo(t, spoken) {
    this.slider.value = t;
    this.slider.setAttribute("aria-valuetext", spoken);
    this.#head.style.left = percent(this.share(t));
  }

  /** Each of `marks` has a time `t`, and may have an `uncertainty_ms` either side of it. */
  addLane(seat, label, marks) {
    const drawn = marks.map(({ t, uncertainty_ms = 0, type }) => {
      const [from, to] = [-1, 1].map((side) => this.share(t + (side * uncertainty_ms) / 1000));
      return [
        uncertainty_ms > 0 && h("i", { class: "band", style: { left: percent(from), right: percent(1 - to) } }),
        h("i", { class: `tick ${type ?? "slap"}`, style: { left: percent(this.share(t)) } }),
      ];
    });
    this.#lanes.append(h("div", { class: "lane", "data-seat": seat }, drawn, h("span", null, label)));
  }

  addWaveform({ t, step_s, peaks, impacts = [] }) {
    const x = (index) => this.share(t + (index + 0.5) * step_s).toFixed(5);
    const upper = peaks.map((peak, index) => `${x(index)},${-Math.max(peak, 0.02)}`);
    const lower = peaks.map((peak, index) => `${x(index)},${Math.max(peak, 0.02)}`).reverse();
    const lane = h("div", { class: "lane sound" });
    fill(
      lane,
      svg(
        "svg",
        { viewBox: "0 -1 1 2", preserveAspectRatio: "none", role: "img", "aria-label": "The sound's waveform" },
        svg("polygon", { points: [...upper, ...lower].join(" ") }),
      ),
      impacts.map((heard) => h("i", { class: "tick impact", style: { left: percent(this.share(heard)) } })),
      h("span", null, "Sound"),
    );
    this.#lanes.append(lane);
  }
}
