element.addEventListener("click", async ({ target }) => {
  if (target.matches("img")) target.classList.toggle("zoomed");
  if (target.dataset.path) {
    await navigator.clipboard.writeText(target.dataset.path);
    target.textContent = "Copied";
  }
});
