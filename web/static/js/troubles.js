// Banners for whatever keeps the referee from seeing or keeping up.

import { h, redraw } from "./dom.js";
import { NOT_ANSWERING } from "./me.js";

/** @type {Record<string, [title: string, tone: string]>} */
const KINDS = {
  loading: ["Getting ready", ""],
  camera_lost: ["Camera lost", "foul"],
  poor_view: ["Poor view", "warn"],
  behind: ["Running behind", "warn"],
  video_stopped: ["Not recording", "warn"],
  idle: ["Not recording", ""],
  not_saved: ["Not saved", "foul"],
  source: ["Camera", "warn"],
  fault: ["Fault", "foul"],
  unreachable: ["No connection", "foul"],
};

export const UNREACHABLE = {
  kind: "unreachable",
  message: `${NOT_ANSWERING} This page keeps trying.`,
};

/** @param {Element} container @param {{kind: string, message: string}[]} troubles */
export function showTroubles(container, troubles) {
  redraw(container, troubles, () =>
    troubles.map(({ kind, message }) => {
      const [title, tone] = KINDS[kind] ?? KINDS.fault;
      return h("p", { class: `notice ${tone}` }, h("strong", null, title), " ", h("span", null, message));
    }),
  );
}
