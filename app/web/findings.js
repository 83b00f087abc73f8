// Filters run in the page, so that they answer at once however many findings there are.
let status = "";

// "All" leaves out what does not apply, which has a button of its own.
const covers = (wanted, actual) => (wanted ? wanted === actual : actual !== "not_applicable");

function filter() {
  if (!element.querySelector("table")) return;
  const tag = element.querySelector("select").value;
  const words = element.querySelector("input").value.trim().toLowerCase();
  const found = [];
  for (const group of element.querySelectorAll("tbody")) {
    // What holds for all units holds for the chosen one too.
    const chosen = !tag || group.dataset.tag === tag || "shared" in group.dataset;
    let shown = 0;
    for (const row of group.querySelectorAll("tr[data-status]")) {
      const matches = chosen && (!words || row.textContent.toLowerCase().includes(words));
      if (matches) found.push(row.dataset.status);
      row.hidden = !(matches && covers(status, row.dataset.status));
      if (!row.hidden) shown += 1;
    }
    group.hidden = shown === 0;
  }
  for (const button of element.querySelectorAll("button")) {
    const count = found.filter((actual) => covers(button.dataset.status, actual)).length;
    button.querySelector("b").textContent = count.toLocaleString();
    button.setAttribute("aria-pressed", button.dataset.status === status);
  }
  element.querySelector(".nothing").hidden = found.some((actual) => covers(status, actual));
}

element.addEventListener("input", filter);
element.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  status = button.dataset.status === status ? "" : button.dataset.status;
  filter();
});
watch("value", () => {
  status = "";
  filter();
});
filter();
