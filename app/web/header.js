// Gradio follows the system's theme. The button overrides that, and the choice is remembered.
const remembered = localStorage.getItem("specdesk-theme");
if (remembered) document.body.classList.toggle("dark", remembered === "dark");

element.addEventListener("click", (event) => {
  if (!event.target.closest("button.quiet")) return;
  localStorage.setItem("specdesk-theme", document.body.classList.toggle("dark") ? "dark" : "light");
});

// A panel is redrawn between the halves of a double click, so the second would decide the next
// finding, or undo or remove the next thing. This holds for every panel of the page.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest(".html-container button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// Shows a moment in the reader's own time zone, which a shared server cannot know.
class LocalTime extends HTMLElement {
  static observedAttributes = ["at"];
  attributeChangedCallback() {
    const clock = { hourCycle: "h23", hour: "2-digit", minute: "2-digit", second: "2-digit" };
    const style = this.hasAttribute("clock") ? clock : { dateStyle: "medium", timeStyle: "short" };
    const text = new Date(this.getAttribute("at")).toLocaleString(undefined, style);
    (this.shadowRoot ?? this.attachShadow({ mode: "open" })).textContent = text;
  }
}
if (!customElements.get("local-time")) customElements.define("local-time", LocalTime);
