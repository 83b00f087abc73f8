// Gradio follows the system's theme. The button overrides that, and the choice is remembered.
const remembered = localStorage.getItem("specdesk-theme");
if (remembered) document.body.classList.toggle("dark", remembered === "dark");

element.addEventListener("click", (event) => {
  if (!event.target.closest("button")) return;
  localStorage.setItem("specdesk-theme", document.body.classList.toggle("dark") ? "dark" : "light");
});
