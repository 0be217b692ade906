// Calls the game aloud, and runs the button that switches that on and off.

import { patch } from "../api.js";
import { action } from "../feedback.js";
import { me } from "../me.js";
import { flagTitle, nameOf } from "../sentences.js";
import { Sound } from "../sound.js";

// Being told at once that nothing can be played would spare the players from looking.
const STUCK_WAIT_MS = 2500;
// A screen that was out of touch shows what it missed, but does not shout it.
const STALE_S = 8;

export class Caller {
  #sound = new Sound();
  #button;
  #stuck = false;

  constructor(button) {
    this.#button = button;
    // A phone that joins stays quiet unless its owner says otherwise.
    this.#sound.on = button.dataset.on === "1" && me.local;
    button.addEventListener("click", action(() => this.toggle()));
    const unlock = ({ target }) => target === button || this.#sound.unlock(() => this.#label());
    document.addEventListener("click", unlock);
    document.addEventListener("keyup", unlock);
    this.#label();
  }

  get on() {
    return this.#sound.on;
  }

  async toggle() {
    const sound = this.#sound;
    sound.on = !sound.on || sound.blocked;
    sound.unlock(() => this.#label());
    this.#label();
    if (me.local) await patch("/api/settings", { sound: sound.on });
  }

  /** Announce a flag or a result. Queries are never announced. */
  call(event, state) {
    if (state.t - event.t > STALE_S) return;
    const name = (seat) => nameOf(state, seat);
    if (event.type === "flag" && event.certainty === "sure") {
      this.#sound.buzz();
      this.#sound.say(`Foul, ${name(event.player)}. ${flagTitle(event)}.`);
    } else if (event.type === "round_end") {
      this.#sound.chime();
      this.#sound.say(event.too_close ? "Too close to call." : `Round to ${name(event.chooser)}.`);
    } else if (event.type === "game_end") {
      if (event.winner) this.#sound.say(`${name(event.winner)} wins the game!`);
      else if (event.undecided) this.#sound.say("Game over. Who won?");
    }
  }

  watch({ table, phase }) {
    const canFlip = Object.values(table.players).some(({ reserve }) => reserve?.high > 0);
    const stuck = table.stuck === true && canFlip && phase === "playing";
    if (!stuck) this.#sound.stopCounting();
    else if (!this.#stuck && this.#button.dataset.countIn === "1") this.#sound.countIn(STUCK_WAIT_MS);
    this.#stuck = stuck;
  }

  #label() {
    const { on, blocked } = this.#sound;
    this.#button.textContent = on ? (blocked ? "Tap for sound" : "Sound on") : "Sound off";
  }
}
