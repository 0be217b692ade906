// The dialog that lets a phone follow the game.

import { get, put } from "./api.js";
import { fill, h } from "./dom.js";
import { action, openDialog } from "./feedback.js";

export async function openShare() {
  const content = h("div", { class: "stack" });
  const change = (wanted) => action(async (event) => show(await put("/api/share", wanted(event))));

  function show(share) {
    const toggle = h("input", {
      type: "checkbox",
      role: "switch",
      "data-key": "switch",
      checked: share.on,
      onclick: (event) => {
        // The box moves when the server has agreed.
        event.preventDefault();
        change(() => ({ on: !share.on }))(event);
      },
    });
    fill(
      content,
      share.may_switch && h("label", { class: "check" }, toggle, "Let phones on this Wi-Fi join"),
      share.on
        ? invitation(share, change(({ target }) => ({ on: true, address: target.value })))
        : h("p", { class: "muted" }, "Off: only this computer can see the game. Switch it on for a QR code, and a phone can follow, review and upload."),
    );
  }

  show(await get("/api/share"));
  openDialog("Share the table", content);
}

function invitation(share, onchange) {
  const options = share.addresses.map((a) => h("option", { selected: a === share.address }, a));
  return [
    h("img", { class: "qr", src: `/api/share/qr.svg?at=${share.address}`, alt: "QR code of the link below" }),
    h("p", null, "Point the phone's camera at the code. Anyone with it can see and correct your games."),
    h("code", { class: "muted" }, share.link),
    share.may_switch && options.length > 1 &&
      h("label", { class: "field" }, h("span", null, "If the phone cannot connect, try another address"),
        h("select", { onchange, "data-key": "address" }, options)),
  ];
}
