// A flag with its evidence: the moment loops beside the buttons that settle it.

import { flagActions } from "./corrections.js";
import { clock, h } from "./dom.js";
import { openDialog } from "./feedback.js";
import { flagBadge, flagTitle, who } from "./sentences.js";

const SPEED = 0.5;
const HOLD_LAST_MS = 700;

async function fetchFrames(gameId, [start, end]) {
  const response = await fetch(`/api/games/${encodeURIComponent(gameId)}/loop?start=${start}&end=${end}`);
  if (!response.ok) throw new Error((await response.json()).error);
  if (response.status === 204) return [];
  return [...(await response.formData())].map(([t, jpeg]) => ({ t: Number(t), jpeg }));
}

function loop(frames) {
  const canvas = h("canvas", { role: "img", "aria-label": "The moment of the flag, at half speed" });
  const time = h("span", { class: "number muted" });
  const slider = h("input", { type: "range", max: frames.length - 1, value: 0, "aria-label": "Frame" });
  const toggle = h("button", { type: "button", class: "small" });
  let playing = false;
  let timer = null;

  async function paint(index) {
    slider.value = index;
    time.textContent = clock(frames[index].t, 2);
    const image = await createImageBitmap(frames[index].jpeg);
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    image.close();
  }

  function advance() {
    const index = slider.valueAsNumber;
    const next = (index + 1) % frames.length;
    const waitMs = next ? ((frames[next].t - frames[index].t) * 1000) / SPEED : HOLD_LAST_MS;
    timer = setTimeout(() => {
      if (!canvas.isConnected) return;
      paint(next);
      advance();
    }, waitMs);
  }

  function play(on) {
    playing = on;
    toggle.textContent = on ? "Pause" : "Play";
    clearTimeout(timer);
    if (on) advance();
  }

  toggle.addEventListener("click", () => play(!playing));
  slider.addEventListener("input", () => {
    play(false);
    paint(slider.valueAsNumber);
  });
  paint(0);
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  return [h("div", { class: "picture clip" }, canvas), h("div", { class: "clip-controls" }, toggle, slider, time)];
}

/** `done` is called with the record as ruled afresh, if the flag is settled. */
export async function openFlag(record, flag, done) {
  const settled = (corrected) => {
    dialog.close();
    done?.(corrected);
  };
  const waiting = h("p", { class: "empty" }, h("span", { class: "loading" }, "Fetching the frames…"));
  const reason = h("p", { class: "reason" }, flagBadge(flag), " ", flag.player && [who(record, flag.player), ": "], flag.reason);
  const content = h("div", { class: "stack" }, reason, waiting, flagActions(record, flag, settled));
  const dialog = openDialog(flagTitle(flag), content, { wide: true });
  const note = (text) => [h("p", { class: "notice" }, text)];
  const shown = await fetchFrames(record.id, flag.span).then(
    (frames) => (frames.length ? loop(frames) : note("No video was kept of this moment. Go by what you both remember.")),
    (error) => note(`The frames could not be fetched. ${error.message}`),
  );
  waiting.replaceWith(...shown);
}
