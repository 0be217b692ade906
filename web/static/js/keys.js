// Single-key shortcuts.

/** `shortcuts({p: pause, " ": review})`. They sleep while someone types or a dialog is open. */
export function shortcuts(handlers) {
  document.addEventListener("keydown", (event) => {
    const handler = handlers[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!handler || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (document.querySelector("dialog[open]") || event.target.closest("input, select, textarea")) return;
    // Space belongs to a button that was reached by keyboard, but not to one that was last clicked.
    if (event.key === " " && event.target === tabbedTo && event.target.matches("button, summary")) return;
    event.preventDefault();
    handler(event);
  });
}

let tabbedTo = null;
document.addEventListener("focusin", ({ target }) => {
  tabbedTo = target.matches(":focus-visible") ? target : null;
});
