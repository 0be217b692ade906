// Follows the live table. All the parts of a page share one connection.

import { me } from "./me.js";

const RETRY_MS = 1500;

const followers = [];
let source = null;
let lastId = "";
let retry = null;
let state = null;
let wanted = false;

const tell = (name, news) => followers.forEach((follower) => follower[name]?.(news));

function disconnect() {
  clearTimeout(retry);
  source?.close();
  source = null;
}

function shutOut({ error }) {
  wanted = false;
  disconnect();
  tell("onShutOut", error);
}

/** An EventSource does not say why it failed, and gives up for good after one refusal. */
async function failed() {
  disconnect();
  retry = setTimeout(connect, RETRY_MS);
  const answer = me.local ? null : await fetch("/api/me").catch(() => null);
  if (answer?.status === 403) shutOut(await answer.json());
  else if (!source) tell("onLink", false);
}

function connect() {
  source = new EventSource(`/api/events?me&ping${lastId && `&after=${encodeURIComponent(lastId)}`}`);
  const on = (topic, handler) =>
    source.addEventListener(topic, (message) => {
      lastId = message.lastEventId || lastId;
      handler(JSON.parse(message.data));
    });
  on("state", (next) => tell("onState", (state = next)));
  on("view", (view) => tell("onView", view));
  on("call", (event) => tell("onEvent", event));
  on("me", (next) => tell("onMe", Object.assign(me, next)));
  on("ping", () => fetch("/api/me").catch(() => null));
  on("shut_out", shutOut);
  source.addEventListener("open", () => tell("onLink", true));
  source.addEventListener("error", failed);
}

// A browser allows six connections to one server, so a hidden tab gives its own up.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && !followers.some(({ stayAwake }) => stayAwake?.())) disconnect();
  else if (wanted && !source) {
    disconnect();
    connect();
  }
});

/** As `follow`, but only if another part of the page follows anyway. */
export function listen(follower) {
  followers.push(follower);
  if (state) follower.onState?.(state);
}

/**
 * Calls `onState` with what `/api/state` holds, now and whenever it changes; `onView` with
 * its quickly changing `t`, `frame` and `view` in between; `onEvent` once with each flag or result
 * called from now on, even while the link was down; `onMe` when `me` has changed; `onLink` with
 * whether spitref can be reached; and `onShutOut` with the reason, if this device's key ends.
 * A hidden tab is told nothing unless `stayAwake()` says so.
 */
export function follow(follower) {
  if (!wanted) connect();
  wanted = true;
  listen(follower);
}
