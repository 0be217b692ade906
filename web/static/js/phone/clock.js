// The camera and the microphone each stamp their data by a clock of their own.

/** Seconds on the page's clock. Unlike performance.now(), it runs while the phone sleeps. */
export const pageNow = () => Date.now() / 1000;

const WINDOW_S = 3;

/** How far a device's stamps lie behind the page's clock, judged by the promptest of late. */
export class Lag {
  /** @type {{now: number, lag: number}[]} */
  #seen = [];

  /** @param {number} stamp */
  note(stamp, now = pageNow()) {
    const lag = now - stamp;
    while ((this.#seen.at(-1)?.lag ?? -Infinity) >= lag) this.#seen.pop();
    this.#seen.push({ now, lag });
    while (now - this.#seen[0].now > WINDOW_S) this.#seen.shift();
  }

  get seconds() {
    return this.#seen[0]?.lag;
  }
}

// Sound is moved against the picture only for an error that a viewer would notice: each move
// spoils the interval between two impacts that lie either side of it.
const RESYNC_S = 0.06;
// A camera clock this far from the page's has stopped or jumped.
const LOST_S = 0.8;

/** Puts one run of the camera on the page's clock, keeping the intervals between its stamps. */
export class CaptureClock {
  #videoLag = new Lag();
  #soundLag = new Lag();
  #videoShift = NaN;
  #soundShift = NaN;

  /** @param {number} stamp */
  frame(stamp, now = pageNow()) {
    this.#videoLag.note(stamp, now);
    const lag = this.#videoLag.seconds;
    if (!(Math.abs(lag - this.#videoShift) < LOST_S)) this.#videoShift = lag;
    return stamp + this.#videoShift;
  }

  /**
   * The time of the first sample, or undefined before any frame.
   * @param {number} stamp
   * @param {number} durationS
   */
  sound(stamp, durationS, now = pageNow()) {
    this.#soundLag.note(stamp + durationS, now);
    if (Number.isNaN(this.#videoShift)) return undefined;
    const shift = this.#soundLag.seconds + this.#videoShift - this.#videoLag.seconds;
    if (!(Math.abs(shift - this.#soundShift) < RESYNC_S)) this.#soundShift = shift;
    return stamp + this.#soundShift;
  }
}
