// Not a module, so that it runs before the first paint and a dark room gets no white flash.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const automatic = system.matches ? "dark" : "light";
    document.documentElement.dataset.theme = localStorage.getItem("theme") ?? automatic;
  };
  apply();
  system.addEventListener("change", apply);
}
