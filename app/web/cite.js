element.addEventListener("click", (event) => {
  const id = event.target.closest("[data-cite]")?.dataset.cite;
  const passage = id && [...element.querySelectorAll(`[data-evidence="${id}"]`)].at(-1);
  if (!passage) return;
  passage.focus({ preventScroll: true });
  passage.scrollIntoView({ block: "center", behavior: "smooth" });
});
