// The server sends a review once, as rows. Filters run here, and only the rows in reach are drawn,
// so the table answers at once however many findings there are. Documents' text is set as text.
const ROWS_AT_ONCE = 80;
const $ = (selector) => element.querySelector(selector);
const drafts = new Map(); // comments that were typed and not yet saved, by finding
let job, state, view, order, matching, drawn, selected;

function make(tag, properties = {}, ...children) {
  const { data = {}, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.dataset, data);
  node.append(...children.filter(Boolean));
  return node;
}

async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, post).catch(() => {
    throw new Error("The desk does not answer. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The desk answered ${response.status}.`);
}

let toastTimer;
function tell(words, isProblem = false) {
  const toast = $(".toast");
  if (!toast) return;
  Object.assign(toast, { textContent: words, hidden: false });
  toast.className = `toast ${isProblem ? "bad" : "good"}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), isProblem ? 12000 : 2000);
}

// The table

const list = () => state.lists.find((own) => own.name === view.list);
// Among the findings, "All" leaves out what does not apply, which has a button of its own.
const covers = (wanted, row) =>
  wanted ? wanted === row.status : row.status !== "not_applicable" || view.list !== "findings";

function fits(row) {
  // What holds for all units holds for the chosen one too.
  if (view.tag && row.tag && row.tag !== view.tag) return false;
  if (view.change && view.list === "findings" && row.change !== view.change) return false;
  row.text ??= [row.tag, row.item, ...row.sides.flat(), row.remarks].join(" ").toLowerCase();
  return row.text.includes(view.words);
}

// A row keeps its place while it is decided on; a change of filter sorts them again.
function filter({ sort = true } = {}) {
  const found = list().rows.filter(fits);
  if (sort) order = new Map();
  const rank = (row) => order.get(row.id) ?? row.rank;
  matching = found.filter((row) => covers(view.status, row) || order.has(row.id));
  matching.sort((one, other) => rank(one) - rank(other));
  order = new Map(matching.map((row) => [row.id, rank(row)]));
  drawControls(found);
  const evidence = $(".evidence");
  const wanted = sort ? ROWS_AT_ONCE : Math.max(drawn, ROWS_AT_ONCE);
  $(".bench tbody").replaceChildren();
  drawn = 0;
  drawMore(wanted);
  const row = rowOf(selected);
  if (row && evidence) open(row, evidence);
  else selected = null;
}

function drawControls(found) {
  const pill = (data, words, count, pressed, className = "") => {
    const properties = { type: "button", className, ariaPressed: String(pressed), data };
    return make("button", properties, `${words} `, make("b", {}, count.toLocaleString()));
  };
  $(".lists").replaceChildren(
    ...state.lists.map(({ name, title, rows }) =>
      pill({ list: name }, title, rows.length, name === view.list),
    ),
  );
  $(".purpose").textContent = list().about;
  $("[name=change]").hidden = view.list !== "findings" || !Object.keys(state.changes).length;
  const present = new Set(["", view.status, ...list().rows.map((row) => row.status)]);
  const statuses = Object.entries({ "": "All", ...list().statuses });
  $(".statuses").replaceChildren(
    ...statuses
      .filter(([status]) => present.has(status))
      .map(([status, words]) => {
        const count = found.filter((row) => covers(status, row)).length;
        return pill({ status }, words, count, status === view.status, status);
      }),
  );
}

function drawMore(count = ROWS_AT_ONCE) {
  $(".bench tbody").append(...matching.slice(drawn, drawn + count).map(drawRow));
  drawn = Math.min(matching.length, drawn + count);
  const left = matching.length - drawn;
  const none = list().rows.length ? "No finding matches these filters." : "Nothing to list.";
  $(".bench .nothing").textContent = left ? `${left.toLocaleString()} more…` : drawn ? "" : none;
}

function drawRow(row) {
  const small = (text) => text && make("small", {}, text);
  const badge = (tone, words) => make("span", { className: `badge ${tone}` }, words);
  const under = [row.tag ?? "All units", row.number && `comment ${row.number}`];
  const changed = row.change && row.change !== "unchanged";
  return make(
    "tr",
    { tabIndex: 0, ariaExpanded: "false", data: { id: row.id, status: row.status } },
    make("td", {}, row.item, small(under.filter(Boolean).join(" · "))),
    ...row.sides.map(([value, place]) => make("td", {}, value, small(place))),
    make(
      "td",
      {},
      badge(row.status, list().statuses[row.status]),
      row.decided && small("✓ Reviewer"),
      changed && make("small", { className: `change ${row.change}` }, state.changes[row.change]),
    ),
    make("td", {}, row.remarks),
  );
}

const rowOf = (id) => id && $(`.bench tr[data-id="${CSS.escape(id)}"]`);
const nearingTheEnd = new IntersectionObserver(
  ([entry]) => entry.isIntersecting && state && drawn < matching?.length && drawMore(),
  { rootMargin: "600px" },
);

// The evidence

function open(row, evidence) {
  row.ariaExpanded = "true";
  row.after(evidence);
}

function closeEvidence() {
  $(".evidence")?.remove();
  $("tr[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
  selected = null;
}

async function select(id) {
  closeEvidence();
  const at = matching.findIndex((row) => row.id === id);
  if (at < 0) return;
  if (at >= drawn) drawMore(at - drawn + ROWS_AT_ONCE);
  selected = id;
  const cell = make("td", { colSpan: 6 }, make("div", { className: "panes waiting" }));
  const row = rowOf(id);
  open(row, make("tr", { className: "evidence" }, cell));
  row.focus({ preventScroll: true });
  try {
    cell.innerHTML = await (await ask(`workbench/${job}/findings/${id}`)).text();
  } catch (error) {
    cell.replaceChildren(make("p", { className: "bad alert", role: "alert" }, error.message));
  }
  if (!cell.isConnected) return;
  const comment = cell.querySelector("textarea");
  if (comment && drafts.has(id)) comment.value = drafts.get(id);
  cell.scrollIntoView({ block: "nearest" });
  rowOf(id).scrollIntoView({ block: "nearest" });
}

function neighbour(step) {
  return matching[matching.findIndex((row) => row.id === selected) + step]?.id;
}

function showDialog(...content) {
  const dialog = $("dialog");
  dialog.replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
  return dialog;
}

const closer = () => make("button", { type: "button", data: { do: "close" } }, "Close");

function enlarge(button) {
  const address = button.querySelector("img")?.src;
  if (!address) return;
  const picture = make("img", { src: `${address.split("?")[0]}?whole=1`, alt: "" });
  picture.onclick = () => picture.classList.toggle("full");
  const title = make("strong", {}, button.dataset.title);
  showDialog(
    make("p", { className: "buttons" }, title, make("span", { className: "apart" }), closer()),
    make("div", { className: "whole" }, picture),
  );
}

// Shows the page that a form's fields name. Returns the page's size in points.
async function showPage(form, picture) {
  const { page, file } = form.elements;
  const asked = `workbench/${job}/pages/${page.value}?file=${encodeURIComponent(file.value)}`;
  picture.dataset.asked = asked;
  const response = page.value && (await ask(asked));
  const content = response && (await response.blob());
  if (picture.dataset.asked !== asked) return undefined;
  URL.revokeObjectURL(picture.src);
  picture.hidden = !content;
  if (!content) return undefined;
  picture.src = URL.createObjectURL(content);
  return response.headers.get("X-Page-Size").split(" ").map(Number);
}

const options = (pairs) => pairs.map(([value, words]) => make("option", { value }, words));
const same = (values) => values.map((value) => [value, value]);

function browse() {
  const picture = make("img", { alt: "The page" });
  picture.onclick = () => picture.classList.toggle("full");
  const form = make(
    "form",
    { className: "buttons" },
    make("select", { name: "file", ariaLabel: "File" }, ...options(same(state.submittals))),
    make("input", { name: "page", type: "number", min: 1, value: 1, ariaLabel: "Page" }),
    make("span", { className: "apart problem" }),
    closer(),
  );
  form.oninput = () => attempt(form, () => showPage(form, picture));
  showDialog(form, make("div", { className: "whole" }, picture));
  form.elements.page.focus();
  form.oninput();
}

function beginAdding() {
  const form = showDialog($("template[name=adding]").content.cloneNode(true)).firstElementChild;
  const [picture, outline] = form.querySelectorAll(".pointing img, .pointing i");
  form.elements.tag.append(...options([["", "All units"], ...same(state.tags)]));
  form.elements.file.append(...options(same(state.submittals)));
  let size, start;
  form.elements.page.oninput = form.elements.file.onchange = () => {
    [form.box, outline.hidden] = [null, true];
    attempt(form, async () => (size = (await showPage(form, picture)) ?? size));
  };
  const share = (event) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
    return shares.map((own) => Math.min(1, Math.max(0, own)));
  };
  picture.onpointerdown = (event) => {
    start = share(event);
    picture.setPointerCapture(event.pointerId);
  };
  picture.onpointerup = () => (start = null);
  picture.onpointermove = (event) => {
    if (!start) return;
    const now = share(event);
    const [x0, y0, x1, y1] = [Math.min, Math.max].flatMap((end) =>
      [0, 1].map((axis) => end(start[axis], now[axis])),
    );
    outline.hidden = Math.min(x1 - x0, y1 - y0) < 0.003;
    outline.style.inset = [y0, 1 - x1, 1 - y1, x0].map((own) => `${100 * own}%`).join(" ");
    form.box = outline.hidden ? null : [x0, y0, x1, y1].map((own, at) => own * size[at % 2]);
  };
}

// Deciding

function show(fresh, options) {
  state = fresh;
  $("#summary").innerHTML = state.head;
  $(".bench").hidden = !state.lists.length;
  if (state.lists.length) filter(options);
}

async function decide(said) {
  const deciding = job;
  const fresh = await (await ask(`workbench/${job}/decisions`, said)).json();
  if (job !== deciding || fresh.decisions < state.decisions) return; // a later answer came first
  show(fresh, { sort: said.kind === "added" });
  tell("Saved.");
}

// A form says what went wrong beside its own fields, and keeps what was typed.
async function attempt(form, work) {
  const problem = form?.querySelector(".problem");
  if (problem) problem.hidden = true;
  try {
    await work();
  } catch (error) {
    if (problem?.isConnected) Object.assign(problem, { textContent: error.message, hidden: false });
    else tell(error.message, true);
  }
}

const senders = {
  async finding(fields, button) {
    const { stay, withdraw } = button.dataset;
    const next = stay === undefined ? (neighbour(1) ?? selected) : selected;
    const comment = withdraw === undefined ? fields.comment : "";
    await decide({ ...fields, kind: "finding", value: button.value, comment });
    drafts.delete(fields.finding);
    if (selected === fields.finding) await select(next);
  },
  async added({ page, ...fields }, button) {
    view = { ...view, list: "findings", status: "" };
    await decide({ ...fields, kind: "added", page: Number(page) || null, box: button.form.box });
    $("dialog").close();
  },
  async firm(fields) {
    await ask("workbench/firm", fields);
    $("dialog").close();
    show(await (await ask(`workbench/${job}`)).json(), { sort: false });
  },
};

async function download(button) {
  button.disabled = true;
  try {
    const response = await ask(`agent/job/${job}/download?artifact=${button.dataset.download}`);
    const name = response.headers.get("Content-Disposition").split("UTF-8''")[1];
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } finally {
    button.disabled = false;
  }
}

const commands = {
  add: beginAdding,
  browse,
  enlarge,
  close: () => $("dialog").close(),
  resubmittal: () => trigger("input", { action: "resubmittal", job }),
  async firm() {
    const html = await (await ask("workbench/firm")).text();
    showDialog().innerHTML = html;
  },
};

element.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const row = event.target.closest(".bench tr[data-id]");
  const data = button?.dataset ?? {};
  if (data.do) attempt(null, () => commands[data.do](button));
  else if (data.download) attempt(null, () => download(button));
  else if (data.entry) trigger("input", { action: "entry", job, entry: Number(data.entry) });
  else if (data.list || "status" in data) {
    const status = data.list || data.status === view.status ? "" : data.status;
    view = { ...view, list: data.list ?? view.list, status };
    filter();
  } else if (row && !String(getSelection())) {
    if (row.dataset.id === selected) closeEvidence();
    else select(row.dataset.id);
  }
});

element.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (!form.dataset.send || form.busy) return;
  form.busy = true;
  const fields = Object.fromEntries(new FormData(form));
  await attempt(form, () => senders[form.dataset.send](fields, event.submitter));
  form.busy = false;
});

element.addEventListener("input", ({ target }) => {
  if (target.matches(".decision textarea")) drafts.set(selected, target.value);
  if (!target.closest(".filters")) return;
  view[target.name || "words"] = target.name ? target.value : target.value.trim().toLowerCase();
  filter();
});

element.addEventListener("change", ({ target }) => {
  const { say: kind, tag } = target.dataset;
  if (!kind) return;
  attempt(null, async () => {
    try {
      await decide({ kind, tag, value: target.value });
    } catch (error) {
      $("#summary").innerHTML = state.head; // what is shown must be what is stored
      throw error;
    }
    if (kind === "model") trigger("input", { action: "again", job, tag });
  });
});

element.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select, dialog");
  const row = event.target.closest(".bench tr");
  if (typing || !row || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const button = $(`.decision [data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (step) select((selected ? neighbour(step) : row.dataset.id) ?? selected);
  else if (event.key === "Enter" && row.dataset.id) row.click();
  else if (event.key === "Escape" && selected) rowOf(selected).click();
  else if (button && !event.repeat) button.click();
  else return;
  event.preventDefault();
});

// A line of prose needs more of the width than a narrow cell does.
element.addEventListener(
  "load",
  ({ target }) => {
    if (!target.matches?.(".excerpt img")) return;
    const shape = target.naturalWidth / target.naturalHeight;
    target.closest("figure").style.flexGrow = Math.min(5, Math.max(0.5, shape - 0.7));
  },
  true,
);

element.addEventListener(
  "error",
  ({ target }) => {
    if (!target.matches?.(".excerpt img")) return;
    target.replaceWith(make("p", { className: "muted" }, `The page could not be drawn. It says: ${target.alt}`));
  },
  true,
);

async function begin() {
  const own = $(".workbench")?.dataset ?? {};
  const opening = (job = own.job ?? own.project);
  [state, selected] = [null, null];
  drafts.clear();
  nearingTheEnd.disconnect();
  if (!own.job) return;
  view = { list: "findings", status: "", tag: "", change: "", words: "" };
  try {
    const fresh = await (await ask(`workbench/${job}`)).json();
    if (job !== opening) return;
    $(".filters [name=tag]").replaceChildren(...options([["", "All tags"], ...same(fresh.tags)]));
    const changes = [["", "Every change"], ...Object.entries(fresh.changes)];
    $("[name=change]").replaceChildren(...options(changes));
    show(fresh);
    nearingTheEnd.observe($(".bench .nothing"));
  } catch (error) {
    $("#summary")?.replaceChildren(make("p", { className: "bad alert", role: "alert" }, error.message));
  }
}

watch("value", begin);
begin();
