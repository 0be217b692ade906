// Follows the live table.

const RETRY_MS = 1500;

/**
 * Calls `onState` with what `/api/state` holds, now and whenever it changes; `onView` with
 * its quickly changing `t`, `frame` and `view` in between; `onEvent` once with each flag or result
 * called from now on, even while the link was down; and `onLink` with whether spitref can be
 * reached. Returns a function that stops it.
 *
 * A browser allows six connections to one server, so a hidden tab gives its own up unless
 * `stayAwake()` says otherwise.
 */
export function follow({ onState, onView, onEvent, onLink, stayAwake }) {
  let source = null;
  let lastId = "";
  let retry = null;

  function disconnect() {
    clearTimeout(retry);
    source?.close();
    source = null;
  }

  function connect() {
    source = new EventSource(`/api/events${lastId && `?after=${encodeURIComponent(lastId)}`}`);
    const reader = (handler) => (message) => {
      lastId = message.lastEventId || lastId;
      handler?.(JSON.parse(message.data));
    };
    source.addEventListener("state", reader(onState));
    source.addEventListener("view", reader(onView));
    source.addEventListener("call", reader(onEvent));
    source.addEventListener("open", () => onLink?.(true));
    // Left to itself, EventSource gives up for good after one refusal.
    source.addEventListener("error", () => {
      disconnect();
      onLink?.(false);
      retry = setTimeout(connect, RETRY_MS);
    });
  }

  function visibilityChanged() {
    if (document.hidden && !stayAwake?.()) disconnect();
    else if (!source) {
      disconnect();
      connect();
    }
  }

  document.addEventListener("visibilitychange", visibilityChanged);
  connect();
  return () => {
    document.removeEventListener("visibilitychange", visibilityChanged);
    disconnect();
  };
}
