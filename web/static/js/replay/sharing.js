// Taking a moment or a stretch out of the replay.

import { ApiError } from "../api.js";
import { clock, h } from "../dom.js";
import { action, openDialog, toast } from "../feedback.js";
import { save } from "../files.js";

const BEFORE_S = 5;
const AFTER_S = 3;

export async function linkTo(t) {
  const link = new URL(location);
  link.searchParams.set("t", t.toFixed(3));
  history.replaceState(null, "", link);
  try {
    await navigator.clipboard.writeText(link);
    toast("The link is copied.");
  } catch {
    // Over plain HTTP on the home network there is no clipboard.
    toast("The link is in the address bar.");
  }
}

/** "1:05.5" or "65,5" as seconds. */
function secondsOf(text) {
  const parts = text.trim().replace(",", ".").match(/^(?:(\d+):)?(\d+(?:\.\d*)?)$/);
  if (!parts) throw new ApiError("Write a time as minutes and seconds, such as 1:05.5.");
  return 60 * (parts[1] ?? 0) + Number(parts[2]);
}

export function saveStretch(source, t, [start, end]) {
  const field = (label, name, value) =>
    h("label", { class: "field" }, h("span", null, label), h("input", { name, value: clock(value, 1), required: true }));
  const onsubmit = action(async ({ target }) => {
    await save(`${source}/clip.mp4?from=${secondsOf(target.from.value)}&to=${secondsOf(target.to.value)}`);
    dialog.close();
  });
  const times = [field("From", "from", Math.max(start, t - BEFORE_S)), field("To", "to", Math.min(end, t + AFTER_S))];
  const dialog = openDialog("Save a stretch", h(
    "form",
    { class: "stack", onsubmit },
    h("div", { class: "columns", style: { "--column": "7rem" } }, times),
    h("p", { class: "muted" }, "An MP4 with its sound, of up to ten minutes."),
    h("div", { class: "row" }, h("button", { class: "primary" }, "Save MP4")),
  ));
}
