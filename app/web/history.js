element.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  const { action } = button.dataset;
  const row = button.closest("tr");
  const id = row?.dataset.id ?? "";
  const title = row?.querySelector("strong").textContent;
  const warning = `Delete “${title}”, with its result and its files? This cannot be undone.`;
  if (action !== "delete" || confirm(warning)) trigger("input", { id, action });
});
