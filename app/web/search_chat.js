element.addEventListener("click", (event) => {
  const owner = event.target.closest("summary") ? null : event.target.closest("[data-key]");
  const action = event.target.closest("[data-action]")?.dataset.action;
  // A click that ends a selection of text is not a choice of file.
  if (owner && (action || getSelection().isCollapsed)) {
    trigger("input", { key: owner.dataset.key, action: action ?? "preview" });
  }
});

// Gradio patches the elements in place, which would close what the user opened.
const opened = new Map();
const keyOf = (details) => details.querySelector("[data-key]").dataset.key;
element.addEventListener("click", (event) => {
  const details = event.target.closest("summary")?.parentElement;
  if (details) opened.set(keyOf(details), !details.open);
});

// Follow the newest question while it is being answered, and leave the user's scrolling alone after.
let following = false;
let lastTurn = "";
watch("value", () => {
  for (const details of element.querySelectorAll("details")) {
    details.open = opened.get(keyOf(details)) ?? details.dataset.open === "true";
  }
  const turn = element.querySelector(".turn:last-child");
  if (!turn) return;
  if (following || turn.dataset.id !== lastTurn) turn.parentElement.scrollTop = turn.offsetTop - 12;
  following = turn.dataset.done === "false";
  lastTurn = turn.dataset.id;
});
