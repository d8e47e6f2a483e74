// Adds to report.js: pictures that are fetched as they come into view, and decisions.
const AT_ONCE = 2;
const wanted = new Set();
let fetching = 0;
let unlocking = null;

const put = (url, body) =>
  fetch(url, { method: "PUT", keepalive: true, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

async function unlock() {
  for (let password; (password = prompt("The password of these files, which is not stored:")); ) {
    if ((await put(`/api${location.pathname}/password`, { password })).ok) return;
  }
}

async function pictures(source) {
  let response = await fetch(source);
  if (response.status === 423) {
    await (unlocking ??= unlock());
    response = await fetch(source);
  }
  if (!response.ok) throw new Error((await response.json()).detail);
  return all("[data-slot]", new DOMParser().parseFromString(await response.text(), "text/html"));
}

// The latest first: whoever scrolls past a page no longer wants it.
async function fetchNext() {
  const part = [...wanted].at(-1);
  if (!part || fetching >= AT_ONCE) return;
  wanted.delete(part);
  watcher.unobserve(part.watched);
  fetching += 1;
  const slots = all("[data-slot]", part);
  try {
    (await pictures(part.dataset.source)).forEach((slot, index) => slots[index].replaceWith(slot));
    if (control("kind").value) filter();
    if (part.contains(current)) select(current);
    if (part.contains(current) && current === document.activeElement) current.scrollIntoView({ block: "nearest" });
  } catch (error) {
    slots.at(-1).textContent = `The pictures could not be loaded. ${error.message}`;
  }
  fetching -= 1;
  fetchNext();
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries.reverse()) {
      const part = target.closest("[data-source]");
      if (isIntersecting && target.closest("details").open) wanted.add(part);
      else wanted.delete(part);
    }
    for (let turn = 0; turn < AT_ONCE; turn += 1) fetchNext();
  },
  { rootMargin: "600px" },
);
for (const part of all("[data-source]")) {
  part.watched = part.querySelector(".columns") ?? part;
  watcher.observe(part.watched);
}
for (const details of all("details")) {
  details.addEventListener("toggle", () => {
    for (const part of [details, ...all("[data-source]", details)].filter((own) => own.watched && !own.querySelector("img"))) {
      watcher.unobserve(part.watched);
      watcher.observe(part.watched);
    }
  });
}

// One after another, so that an earlier answer cannot overtake a later one.
function save(decision) {
  const status = decision.querySelector("small");
  const state = decision.querySelector('[aria-pressed="true"]')?.value ?? "open";
  const note = decision.querySelector("input").value;
  status.textContent = "Saving…";
  decision.saving = Promise.resolve(decision.saving)
    .then(() => put(decision.dataset.target, { state, note }))
    .then((response) => response.ok, () => false)
    .then((isSaved) => (status.textContent = isSaved ? "Saved" : "Not saved. Is the server running?"));
}

for (const decision of all(".decision")) {
  const [choices, note] = [all("button", decision), decision.querySelector("input")];
  for (const choice of choices) {
    choice.addEventListener("click", () => {
      const isOn = choice.ariaPressed !== "true";
      for (const other of choices) other.ariaPressed = isOn && other === choice;
      save(decision);
    });
  }
  note.addEventListener("change", () => save(decision));
  note.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && decision.closest(".finding").focus());
}
addEventListener("pagehide", () => document.activeElement.matches("input") && save(document.activeElement.parentElement));
Object.assign(keys, {
  c: () => current?.querySelector('[value="confirmed"]').click(),
  d: () => current?.querySelector('[value="dismissed"]').click(),
  n: () => current?.querySelector("input").focus(),
});
