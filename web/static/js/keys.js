// Single-key shortcuts.

/**
 * `shortcuts({p: pause, " ": review})`. They sleep while someone types or a dialog is open.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} handlers
 */
export function shortcuts(handlers) {
  document.addEventListener("keydown", (event) => {
    const handler = handlers[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!handler || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const target = /** @type {Element} */ (event.target);
    if (document.querySelector("dialog[open]") || target.closest("input, select, textarea")) return;
    // Space belongs to a button that was reached by keyboard, but not to one that was last clicked.
    if (event.key === " " && target === tabbedTo && target.matches("button, summary")) return;
    event.preventDefault();
    handler(event);
  });
}

/** @type {Element | null} */
let tabbedTo = null;
document.addEventListener("focusin", ({ target }) => {
  tabbedTo = target instanceof Element && target.matches(":focus-visible") ? target : null;
});
