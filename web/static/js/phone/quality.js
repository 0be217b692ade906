// What to give up when the Wi-Fi or the phone cannot keep pace. Never the frame rate: slaps
// are timed between frames.

const BITS_A_SECOND = [12e6, 8e6, 5e6, 3e6, 2e6, 1.2e6];
// The long side in pixels. Below 1280, a table's cards are too small to read.
const SIDES = [1920, 1600, 1280];
const BEHIND_S = 1;
const SECONDS_BEFORE_RAISING = 8;
const SECONDS_BEFORE_SHRINKING = 3;

export class Quality {
  #rate = 1;
  #side = 0;
  #backlogS = 0;
  #calm = 0;
  #strained = 0;

  get bitrate() {
    return BITS_A_SECOND[this.#rate];
  }

  get longSide() {
    return SIDES[this.#side];
  }

  /**
   * Call once a second. An outage says nothing about the Wi-Fi's speed, so it changes nothing.
   * @param {{backlogS: number, answered: boolean, encoderBehind: boolean}} state
   */
  review({ backlogS, answered, encoderBehind }) {
    const losingGround = answered && backlogS > BEHIND_S && backlogS > this.#backlogS;
    if (answered) this.#backlogS = backlogS;
    this.#calm = answered && backlogS < BEHIND_S / 2 ? this.#calm + 1 : 0;
    if (losingGround) {
      this.#rate = Math.min(this.#rate + 1, BITS_A_SECOND.length - 1);
    } else if (this.#calm >= SECONDS_BEFORE_RAISING) {
      this.#rate = Math.max(this.#rate - 1, 0);
      this.#calm = 0;
    }
    this.#strained = encoderBehind ? this.#strained + 1 : 0;
    if (this.#strained >= SECONDS_BEFORE_SHRINKING) {
      this.#side = Math.min(this.#side + 1, SIDES.length - 1);
      this.#strained = 0;
    }
  }
}
