element.addEventListener("click", (event) => {
  const example = event.target.closest("[data-example]");
  if (example) {
    const box = document.querySelector("#assistant-box textarea");
    box.value = example.textContent;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
  }
  const button = event.target.closest("[data-action]");
  if (button && (!button.dataset.confirm || confirm(button.dataset.confirm))) {
    const id = button.closest("[data-id]")?.dataset.id ?? "";
    trigger("input", { id, action: button.dataset.action });
  }
});

element.addEventListener("change", ({ target }) => {
  if (target.dataset.choose) trigger("input", { id: target.value, action: target.dataset.choose });
});

// Gradio patches the elements in place, and a list that was used no longer heeds `selected`.
watch("value", () => {
  for (const option of element.querySelectorAll("option[selected]")) option.selected = true;
});
