// The live picture, with what the referee recognises drawn over it.

import { cardText } from "./cards.js";
import { h, redraw, svg } from "./dom.js";

/** The overlay's width in its own units; its height follows the picture. */
export const WIDTH = 1000;
const REST_MS = 500;
const CARD_CODE = /^[A2-9TJQK][CDHS]$/;

export const points = (outline, height) =>
  outline.map(([x, y]) => `${x * WIDTH},${y * height}`).join(" ");

function mark({ label, outline }, height, labelled) {
  const x = (outline.reduce((sum, corner) => sum + corner[0], 0) / outline.length) * WIDTH;
  const y = Math.min(...outline.map((corner) => corner[1])) * height;
  return [
    svg("polygon", { class: "mark", points: points(outline, height) }),
    labelled && svg("text", { x, y: Math.max(y - 8, 32) }, CARD_CODE.test(label) ? cardText(label) : label),
  ];
}

/**
 * Fill `container` with the live picture. Call `show(state)` on the result with each state, and
 * `showView(view)` with each view between them.
 */
export function livePicture(container, { zones = true } = {}) {
  const canvas = h("canvas", { role: "img", "aria-label": "Live picture of the table", width: 960, height: 540 });
  const overlay = svg("svg", { class: "overlay", "aria-hidden": true });
  const cover = h("p", { class: "cover" }, "Waiting for the camera…");
  container.classList.add("picture");
  container.append(canvas, overlay, cover);
  let running = false;
  let behind = false;
  let serial = 0;
  let height = (WIDTH * 9) / 16;

  async function paintNext() {
    const response = await fetch(`/api/picture.jpg?after=${serial}`);
    // Starting afresh also recovers from a restarted server, whose serial numbers begin again.
    serial = Number(response.headers.get("X-Serial"));
    if (response.status !== 200) return false;
    const image = await createImageBitmap(await response.blob());
    if (canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height });
    }
    canvas.getContext("2d").drawImage(image, 0, 0);
    image.close();
    cover.hidden = running;
    return true;
  }

  (async () => {
    for (;;) {
      // A dialog hides the picture, and usually wants the processor for a replay.
      const wanted = running && !document.hidden && !document.querySelector("dialog[open]");
      const painted = wanted && (await paintNext().catch(() => false));
      if (!painted) await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
  })();

  function showView(view) {
    const outlines = zones ? Object.values(view.zones) : [];
    // A late referee's marks would lie on cards that have since moved.
    const marks = behind ? [] : view.marks;
    // A card shows two corners, and one label is enough.
    const isFirst = (seen) => seen === marks.find(({ label }) => label === seen.label);
    redraw(overlay, [running, outlines, marks, height], () => running && [
      outlines.map((outline) => svg("polygon", { class: "zone", points: points(outline, height) })),
      marks.map((seen) => mark(seen, height, isFirst(seen))),
    ]);
  }

  function show({ camera, view, health }) {
    behind = health?.troubles.some(({ kind }) => kind === "behind");
    running = Boolean(camera?.running);
    if (camera?.size_wh) height = (WIDTH * camera.size_wh[1]) / camera.size_wh[0];
    overlay.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
    cover.textContent = running ? "Waiting for the camera…" : "The camera is off";
    if (!running) cover.hidden = false;
    showView(view);
  }

  return { show, showView };
}
