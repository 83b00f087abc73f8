element.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  const { action } = button.dataset;
  const { key } = button.closest("li").dataset;
  const warning = "Stop indexing this folder? No file is deleted, but adding it again takes time.";
  if (action !== "remove" || confirm(warning)) trigger("input", { key, action });
});
