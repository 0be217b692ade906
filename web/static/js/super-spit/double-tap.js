// When the turn passes, the next player's buttons appear under the finger that has just tapped.

const DOUBLE_TAP_MS = 500;

/** @type {string | null} */
let shown = null;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** Whether it is too soon after the last turn for a tap or a key to be meant for this one. */
export const tooSoon = () => document.body.classList.contains("turn-passing");

/**
 * Call before drawing. If the turn has passed, the table takes no taps for a moment.
 * @param {Json | null} hand
 */
export function noteTurn(hand) {
  const turn = JSON.stringify([hand?.number, hand?.turn_number]);
  if (shown !== null && turn !== shown) {
    document.body.classList.add("turn-passing");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.remove("turn-passing"), DOUBLE_TAP_MS);
  }
  shown = turn;
}
