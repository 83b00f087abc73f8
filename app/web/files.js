const edit = (control, role) => trigger("input", { id: control.closest("li").dataset.id, role });

element.addEventListener("change", ({ target }) => {
  if (!target.name) edit(target, target.value);
  else trigger("input", { id: target.name, role: target.name === "project" ? target.checked : target.value });
});
element.addEventListener("click", (event) => {
  if (event.target.matches("button")) edit(event.target, "remove");
});

// Gradio patches the old elements in place, and a patched <select> ignores `selected`.
const showRoles = () => {
  for (const select of element.querySelectorAll("select")) select.value = select.dataset.role;
  for (const box of element.querySelectorAll("input")) box.checked = box.dataset.on === "true";
};
watch("value", showRoles);
showRoles();
