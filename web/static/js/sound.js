// The buzzer and the referee's voice.

const BUZZ_S = 0.35;
const COUNT_STEP_MS = 700;

export class Sound {
  /** @type {AudioContext | null} */
  #audio = null;
  /** @type {number[]} */
  #counting = [];
  on = false;

  /** Browsers keep a page silent until someone has touched it. */
  get blocked() {
    return this.#audio?.state !== "running";
  }

  /**
   * Try to gain the right to make sound; `changed` is called if `blocked` changes.
   * @param {() => void} changed
   */
  unlock(changed) {
    this.#audio ??= new AudioContext();
    this.#audio.onstatechange = changed;
    return this.#audio.resume();
  }

  buzz() {
    this.#tone("sawtooth", 140, BUZZ_S);
  }

  chime() {
    this.#tone("sine", 660, 0.15);
    this.#tone("sine", 990, 0.3, 0.15);
  }

  /** @param {string} text */
  say(text) {
    if (!this.on || !window.speechSynthesis) return;
    // Chrome's default voices send the words, and so the players' names, to a server.
    const voices = speechSynthesis.getVoices().filter((v) => v.localService && v.lang.startsWith("en"));
    if (!voices.length) return;
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.voice = voices.find((voice) => voice.default) ?? voices[0];
    speechSynthesis.speak(utterance);
  }

  /**
   * "One, two, three" after `delayMs`, with a pip on each beat for computers with no voice.
   * @param {number} delayMs
   */
  countIn(delayMs) {
    this.stopCounting();
    this.#counting = ["One", "Two", "Three"].map((word, beat) =>
      setTimeout(() => {
        this.#tone("sine", beat === 2 ? 880 : 440, 0.1);
        this.say(word);
      }, delayMs + beat * COUNT_STEP_MS),
    );
  }

  stopCounting() {
    this.#counting.forEach(clearTimeout);
  }

  /** @param {OscillatorType} type @param {number} frequency @param {number} lengthS */
  #tone(type, frequency, lengthS, delayS = 0) {
    if (!this.on || !this.#audio || this.blocked) return;
    const start = this.#audio.currentTime + delayS;
    const oscillator = new OscillatorNode(this.#audio, { type, frequency });
    const volume = new GainNode(this.#audio, { gain: 0.25 });
    // Cutting a tone dead clicks.
    volume.gain.setTargetAtTime(0, start + lengthS, 0.02);
    oscillator.connect(volume).connect(this.#audio.destination);
    oscillator.start(start);
    oscillator.stop(start + lengthS + 0.15);
  }
}

// The list of voices loads only once it has been asked for.
window.speechSynthesis?.getVoices();
