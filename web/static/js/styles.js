// For modules that other pages open, so that those pages need not know their stylesheets.

/**
 * Resolves once `/static/css/<name>.css` is in use.
 * @param {string} name
 */
export function useStyles(name) {
  const href = `/static/css/${name}.css`;
  if (document.querySelector(`link[href="${href}"]`)) return Promise.resolve();
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}
