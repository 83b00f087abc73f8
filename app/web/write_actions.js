element.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  const { action, confirm: warning } = button.dataset;
  const id = button.closest("[data-id]")?.dataset.id ?? "";
  if (!warning || confirm(warning)) trigger("input", { id, action });
});
