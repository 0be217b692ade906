// What every page does: the theme and share buttons, and taking the secret out of the address bar.

import { action } from "./feedback.js";
import { openShare } from "./share.js";

const root = document.documentElement;
const button = document.getElementById("theme");
const otherTheme = () => (root.dataset.theme === "dark" ? "light" : "dark");
const label = () => (button.textContent = otherTheme() === "dark" ? "Dark" : "Light");

button.addEventListener("click", () => {
  root.dataset.theme = otherTheme();
  localStorage.setItem("theme", root.dataset.theme);
  label();
});
label();

document.getElementById("share").addEventListener("click", action(openShare));

// It is in a cookie by now.
const address = new URL(location);
if (address.searchParams.has("key")) {
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}
