// A flag with its evidence: the moment loops beside the buttons that settle it.

import { flagActions } from "./corrections.js";
import { h } from "./dom.js";
import { openDialog } from "./feedback.js";
import { loopClip } from "./finish/clip.js";
import { describe, flagTitle } from "./sentences.js";

/** `done` is called with the record as ruled afresh, if the flag is settled. */
export function openFlag(record, flag, done) {
  const settled = (corrected) => {
    dialog.close();
    done?.(corrected);
  };
  const clip = loopClip(record.id, ...flag.span);
  const reason = h("p", { class: "reason" }, describe(flag, record));
  const content = h("div", { class: "stack" }, reason, clip.element, flagActions(record, flag, settled));
  const dialog = openDialog(flagTitle(flag), content, { wide: true });
  dialog.addEventListener("close", clip.stop);
}
