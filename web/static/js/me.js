// Who is looking at this page. The server decides; this is only for showing no more than that.

const root = document.documentElement;

/** As `/api/me` gives it. It is kept up to date while the page follows the table. */
export const me = JSON.parse(root.dataset.me ?? "");
export const isHost = me.role === "host";

/** Whether the game on this page may be corrected. */
export const mayCorrect = () => root.hasAttribute("data-correct");

export const NOT_ANSWERING = me.local
  ? "spitref is not answering. Check that it is still running."
  : "spitref is not answering. The host may have stopped sharing, or this device has left the Wi-Fi.";
