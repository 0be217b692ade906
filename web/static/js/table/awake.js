// Nobody touches the computer during a game, and a scoreboard that goes dark is no use.
// Once nobody plays, it may.

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

/**
 * Browsers offer this only on localhost and HTTPS, and let go whenever the page is hidden.
 * @param {boolean} wanted
 */
export async function keepAwake(wanted) {
  if (!wanted) return (await lock)?.release();
  if (lock || document.hidden) return;
  lock = navigator.wakeLock?.request("screen").catch(() => null);
  (await lock)?.addEventListener("release", () => (lock = null));
}
