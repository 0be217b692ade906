// One frame, with the hands that are down by then outlined in their players' colours, and their piles ringed.

import { h, redraw, svg } from "../dom.js";
import { SAME_S, paint } from "./film.js";

/** The frame that `contact` names is the first after this time. A recording rounds its times. */
export const justBefore = (contact) => (contact.frame_t ?? contact.t) - 3 * SAME_S;

export const isDown = (contact, frame) => frame.t > justBefore(contact) + SAME_S;

export class Stage {
  #canvas;
  #overlay = svg("svg", { preserveAspectRatio: "none", "aria-hidden": true });

  constructor(label) {
    this.#canvas = h("canvas", { role: "img", "aria-label": label, width: 16, height: 9 });
    this.element = h("div", { class: "stage" }, this.#canvas, this.#overlay);
  }

  show(image, [left, top, right, bottom], contacts) {
    paint(this.#canvas, image);
    this.element.style.setProperty("--shape", image.naturalWidth / image.naturalHeight);
    this.#overlay.setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
    const outline = ({ player, outline, ring }) => [
      ring && svg("polygon", { class: "ring", points: ring.join(" ") }),
      svg("polygon", { class: "casing", points: outline.join(" ") }),
      svg("polygon", { "data-seat": player, points: outline.join(" ") }),
    ];
    redraw(this.#overlay, contacts, (all) => all.map(outline));
  }
}
