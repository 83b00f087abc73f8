const edit = (control, role) => trigger("input", { id: control.closest("li").dataset.id, role });

element.addEventListener("change", (event) => edit(event.target, event.target.value));
element.addEventListener("click", (event) => {
  if (event.target.matches("button")) edit(event.target, "remove");
});

// Gradio patches the old elements in place, and a patched <select> ignores `selected`.
const showRoles = () => {
  for (const select of element.querySelectorAll("select")) select.value = select.dataset.role;
};
watch("value", showRoles);
showRoles();
