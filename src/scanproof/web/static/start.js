const control = (id) => document.getElementById(id);
const form = control("new");
const PAGE = 20;
const REVIEWED = ["compare", "verify", "inspect", "duplicates", "odd-pages", "age-estimate"];
const shown = { checks: PAGE, originals: PAGE };
let awaited = null; // the check that is opened as soon as it is done
let polling = null;

// Names and messages only ever become text nodes.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function button(label, about, action) {
  const onclick = () => reporting(async () => (await action(), refresh()));
  return element("button", { type: "button", ariaLabel: `${label} ${about}`, onclick }, label);
}

async function call(method, path, body) {
  const isJson = body && !(body instanceof FormData);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const response = await fetch(`/api/${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body });
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

async function reporting(action) {
  try {
    await action();
  } catch (error) {
    const isGone = error instanceof TypeError;
    control("message").textContent = isGone ? "The server did not answer, or the files are too large." : error.message;
  }
}

async function listed(path, count) {
  const rows = [];
  for (let skip = 0; rows.length === skip && skip <= count; skip += 100) {
    rows.push(...(await call("GET", `${path}skip=${skip}&limit=${Math.min(100, count + 1 - skip)}`)));
  }
  return rows;
}

// A row is replaced only if it changed, so that polling does not take the keyboard's focus away.
function show(name, entries, key, row) {
  const list = control(name);
  const old = new Map([...list.children].map((item) => [item.dataset.key, item]));
  const items = entries.slice(0, shown[name]).map((entry) => {
    const item = old.get(key(entry)) ?? row(entry);
    item.dataset.key = key(entry);
    item.update?.(entry);
    return item;
  });
  for (const item of old.values()) if (!items.includes(item)) item.remove();
  items.forEach((item, index) => list.children[index] === item || list.insertBefore(item, list.children[index] ?? null));
  control(`more-${name}`).hidden = entries.length <= shown[name];
}

const isLive = (check) => ["queued", "running"].includes(check.state);
const canBeReviewed = (check) => check.state === "done" && REVIEWED.includes(check.job);
const dated = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const named = (names) => names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");

function checkRow(check) {
  const title = named(check.files);
  const word = check.outcome ?? check.state;
  const progress = element("progress", { ariaLabel: `Progress of ${title}` });
  const count = element("small");
  const remove = () => confirm(`Delete this check of ${title}, with its files?`) && call("DELETE", `checks/${check.id}`);
  const row = element(
    "li", {},
    element(
      "span", { className: "name" },
      canBeReviewed(check) ? element("a", { href: `/checks/${check.id}` }, title) : title,
      element("small", {}, `${check.job} · ${dated(check.created)}`),
      ...check.errors.slice(0, 5).map((error) => element("small", { className: "problem" }, error)),
      ...check.notes.slice(0, canBeReviewed(check) ? 0 : 5).map((note) => element("small", {}, note)),
    ),
    isLive(check) ? element("span", {}, progress, count) : element("span", { className: `verdict ${word.includes(" ") ? "" : word}` }, word),
    isLive(check) ? button("Cancel", title, () => call("POST", `checks/${check.id}/cancel`)) : button("Delete", title, remove),
  );
  row.update = ({ pages, pages_done: done, state }) => {
    if (pages) Object.assign(progress, { max: pages, value: done });
    count.textContent = pages ? `${done} of ${pages} pages` : state;
  };
  return row;
}

function originalRow({ file, sha256, pages, added, withdrawn }) {
  const path = `archive/${sha256}`;
  const facts = `${pages} p. · added ${dated(added)} · ${sha256.slice(0, 12)}`;
  return element(
    "li", {},
    element("span", { className: "name" }, element("a", { href: `/api/${path}/file` }, file), element("small", {}, facts)),
    withdrawn && element("span", { className: "verdict" }, "withdrawn"),
    button(withdrawn ? "Reinstate" : "Withdraw", file, () => call("PUT", `${path}/withdrawn`, { withdrawn: !withdrawn })),
    button("Remove", file, () => confirm(`Remove ${file} from the archive?`) && call("DELETE", path)),
  );
}

async function showArchive() {
  const name = control("search").value;
  const originals = await listed(`archive?name=${encodeURIComponent(name)}&`, shown.originals);
  if (name !== control("search").value) return;
  show("originals", originals, (own) => own.sha256 + own.withdrawn, originalRow);
  control("no-originals").hidden = originals.length > 0;
}

async function refresh() {
  const checks = await listed("checks?", shown.checks);
  show("checks", checks, (check) => check.id + isLive(check), checkRow);
  control("empty").hidden = checks.length > 0;
  control("history").hidden = !checks.length;
  const ended = checks.find((check) => check.id === awaited && !isLive(check));
  if (ended) awaited = null;
  if (ended && canBeReviewed(ended)) location.assign(`/checks/${ended.id}`);
  clearTimeout(polling);
  if (checks.some(isLive)) polling = setTimeout(reporting, 400, refresh);
  if (ended || !checks.some(isLive) || !control("originals").children.length) await showArchive();
}

async function start(job, body, pressed) {
  control("message").textContent = "Sending…";
  pressed.disabled = true;
  await reporting(async () => {
    awaited = (await call("POST", `jobs/${job}`, body)).id;
    control("message").textContent = "";
    for (const input of form.querySelectorAll("[type=file]")) input.value = "";
    adapt();
    await refresh();
    control("checks").firstChild.scrollIntoView({ block: "nearest" });
  });
  pressed.disabled = false;
}

function adapt() {
  const job = form.elements.job.value;
  for (const part of form.querySelectorAll("[data-jobs]")) {
    part.hidden = part.querySelector("input").disabled = !part.dataset.jobs.split(" ").includes(job);
  }
  control("files-title").textContent = job === "add" ? "Originals" : job === "compare" ? "Scans" : "Documents";
  for (const zone of form.querySelectorAll(".zone")) {
    const hint = zone.querySelector("span");
    hint.dataset.empty ??= hint.textContent;
    hint.textContent = named([...zone.querySelector("input").files].map((file) => file.name)) || hint.dataset.empty;
  }
}

form.addEventListener("change", adapt);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new FormData(form);
  const order = new Intl.Collator([], { numeric: true }); // page 2 before page 10
  body.delete("files");
  for (const file of [...form.elements.files.files].sort((a, b) => order.compare(a.name, b.name))) {
    body.append("files", file);
  }
  start(form.elements.job.value, body, form.querySelector(".primary"));
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const zone = event.target.closest?.(".zone");
    zone?.classList.toggle("over", type === "dragover");
    if (!zone) event.preventDefault(); // a file that misses its zone would replace the page
  });
}
control("demo").addEventListener("click", () => start("demo", undefined, control("demo")));
control("search").addEventListener("input", () => reporting(showArchive));
for (const name of Object.keys(shown)) {
  control(`more-${name}`).addEventListener("click", () => ((shown[name] += 5 * PAGE), reporting(refresh)));
}
addEventListener("pageshow", () => (adapt(), reporting(refresh)));
