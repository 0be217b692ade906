// A stretch of video as numbered pictures, fetched a second at a time as they are wanted.

import { get } from "../api.js";

const STRIP_S = 1;
const KEPT_STRIPS = 6;
// How far to look across a hole in the recording.
const SEARCHED_STRIPS = 12;
const WARMED_FRAMES = 8;
// Records round times to a millisecond.
export const SAME_S = 0.0006;
export const WHOLE = [0, 0, 1, 1];

export class Film {
  #strips = new Map();

  /** `source` is the address of a game or a dispute; `zoom` is left, top, right and bottom. */
  constructor(source, [start, end], zoom = WHOLE) {
    Object.assign(this, { source, start, end, zoom });
  }

  /** The frame showing at `t`, or else the next; undefined if there is no video near. */
  async at(t) {
    return (await this.before(t + 2 * SAME_S, 2)) ?? this.after(t);
  }

  async after(t) {
    for (const number of this.#stripsFrom(t, 1, SEARCHED_STRIPS)) {
      const found = (await this.#strip(number)).find((frame) => frame.t > t + SAME_S);
      if (found) return found;
    }
  }

  async before(t, strips = SEARCHED_STRIPS) {
    for (const number of this.#stripsFrom(t, -1, strips)) {
      const found = (await this.#strip(number)).findLast((frame) => frame.t < t - SAME_S);
      if (found) return found;
    }
  }

  /** The frame's picture, or undefined if it cannot be had. */
  picture(frame) {
    return (frame.picture ??= new Promise((resolve) => {
      const image = new Image();
      image.onload = () => resolve(image);
      image.onerror = () => resolve((frame.picture = undefined));
      image.src = frame.url;
    }));
  }

  /** Start fetching what follows `t`. */
  async warm(t) {
    const strips = [...this.#stripsFrom(t, 1, 2)].map((number) => this.#strip(number).catch(() => []));
    for (const strip of strips) {
      const coming = (await strip).filter((frame) => frame.t > t);
      coming.slice(0, WARMED_FRAMES).forEach((frame) => this.picture(frame));
    }
  }

  *#stripsFrom(t, step, count) {
    const last = Math.max(0, Math.ceil((this.end - this.start) / STRIP_S) - 1);
    let number = Math.min(last, Math.max(0, Math.floor((t - this.start) / STRIP_S)));
    for (; count-- > 0 && number >= 0 && number <= last; number += step) yield number;
  }

  #strip(number) {
    const strip = this.#strips.get(number) ?? this.#fetch(number);
    this.#strips.delete(number);
    this.#strips.set(number, strip);
    if (this.#strips.size > KEPT_STRIPS) this.#strips.delete(this.#strips.keys().next().value);
    return strip;
  }

  async #fetch(number) {
    const from = this.start + number * STRIP_S;
    const query = new URLSearchParams({ from, to: Math.min(from + STRIP_S, this.end), zoom: this.zoom });
    try {
      return (await get(`${this.source}/frames?${query}`)).frames;
    } catch (error) {
      this.#strips.delete(number);
      throw error;
    }
  }
}

/** Draw `image` over the whole of `canvas`, at the image's own size. */
export function paint(canvas, image) {
  const { naturalWidth: width, naturalHeight: height } = image;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0);
}
