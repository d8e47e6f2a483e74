// Adds to the viewer: deciding findings, closing the document, and exporting it.
import { Changes } from "./changes.js";
import { button, control, element, notice, onPress, showList, signature } from "./page.js";
import { startPictures, unlocked } from "./pictures.js";
import { download, polling } from "./server.js";

const TYPING_MS = 600;
const { check, document: number } = control("review").dataset;
const [closing, reviewer] = [control("closing"), control("reviewer")];
const changes = new Changes(check, JSON.parse(control("changes").textContent), () => viewer.inPlace(render));
const sync = polling(() => changes.sync(), () => {});
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
let typing = null;

function set(target, aspect, value) {
  changes.set(target, aspect, value, (localStorage["scanproof/reviewer"] = reviewer.value.trim()));
  clearTimeout(typing);
  typing = setTimeout(sync, aspect === "note" ? TYPING_MS : 0);
}

function conflict(change) {
  const theirs = changes.saved(change.target, change.aspect);
  const settle = (label, action) => button(label, null, () => (action(changes.pending(change.target, change.aspect)), sync()));
  return element(
    "li", { className: "conflict" },
    element("p", {}, `Meanwhile this was set to “${theirs.value}” ${signature(theirs)}.`),
    change.aspect === "note" && settle("Keep both", (own) => changes.insist(own, `${theirs.value}\n${own.value}`.slice(0, 4000))),
    settle("Keep mine", (own) => changes.insist(own)),
    settle("Keep theirs", (own) => changes.drop(own)),
  );
}

// A note is saved as it is typed, so a step that only adds to one is left out.
function history(past) {
  const told = past.filter((own, index) => {
    const next = past.slice(index + 1).find((other) => other.aspect === own.aspect);
    return !(own.aspect === "note" && next?.by === own.by && next.value.startsWith(own.value));
  });
  const what = ({ aspect, value }) => (aspect === "note" ? `Note “${value}”` : value === "open" ? "Reopened" : capitalised(value));
  const lines = told.map((own) => element("p", {}, `${what(own)} ${signature(own)}`));
  const isPlain = new Set(told.map((own) => own.aspect)).size === told.length;
  return element("li", { hidden: isPlain }, element("details", { className: "history" }, element("summary", {}, "History"), ...lines));
}

// The buttons, the word on saving, and what lies below them, for a finding or for the document.
function renderChoice(box, target, aspects, past) {
  const [value, saved] = [changes.value(target, aspects[0]), changes.saved(target, aspects[0])];
  const pending = aspects.map((aspect) => changes.pending(target, aspect)).filter(Boolean);
  const contested = pending.filter((own) => own.isContested);
  for (const choice of box.querySelectorAll("button[value]")) {
    if (choice.value === "open") choice.hidden = value === "open";
    else choice.setAttribute("aria-pressed", choice.value === value);
  }
  const isStuck = pending.length > 0 && (changes.isOffline || contested.length > 0);
  const done = value !== "open" && saved ? `${capitalised(value)} ${signature(saved)}` : past.length ? "Saved" : "";
  const [said, words] = [box.querySelector(".said"), isStuck ? "Not saved yet" : pending.length ? "Saving…" : done];
  if (said.textContent !== words) said.textContent = words;
  said.classList.toggle("unsaved", isStuck);
  box.below ??= box.appendChild(element("ol"));
  const keyOf = (own) => (own === past ? past.length : changes.saved(own.target, own.aspect).id);
  showList(box.below, [...contested, past], keyOf, (own) => (own === past ? history(past) : conflict(own)));
}

function render() {
  const past = new Map();
  for (const own of changes.stored) {
    const key = own.aspect === "closed" ? `closed ${own.target}` : own.target;
    past.set(key, [...(past.get(key) ?? []), own]);
  }
  for (const finding of viewer.findings) {
    const { key } = finding.dataset;
    const [note, text] = [finding.querySelector("textarea"), changes.value(key, "note")];
    finding.dataset.state = changes.value(key, "state");
    if (note.value !== text) note.value = text;
    renderChoice(finding.querySelector(".decision"), key, ["state", "note"], past.get(key) ?? []);
  }
  renderChoice(closing, number, ["closed"], past.get(`closed ${number}`) ?? []);
  const decided = viewer.findings.filter((own) => own.dataset.state !== "open").length;
  control("progress").textContent = viewer.findings.length ? `${decided} of ${viewer.findings.length} decided` : "";
  const contested = changes.unsent.find((own) => own.isContested && own.aspect !== "closed");
  const href = contested && `?document=${contested.target.split("-")[0]}#finding-${contested.target}`;
  notice("conflict", contested && "Someone else changed a finding at the same time. ", contested && element("a", { href }, "Show it"));
}

function close(value) {
  const open = viewer.findings.filter((own) => own.dataset.state === "open").length;
  if (!reviewer.value.trim()) {
    reviewer.focus();
    throw new Error("Give your name first.");
  }
  if (value === "accepted" && open && !confirm(`Accept it with ${open} of its findings undecided?`)) return;
  set(number, "closed", value);
}

// A key acts only on a finding that the reviewer can see.
const onCurrent = (action) => (event) => {
  const { place } = viewer.view;
  if (event.repeat || !place.matches(".finding")) return;
  if (viewer.isInSight(place)) action(place);
  viewer.reveal();
};

for (const finding of viewer.findings) {
  const { key } = finding.dataset;
  finding.append(control("decision").content.cloneNode(true));
  for (const choice of finding.querySelectorAll("button")) onPress(choice, () => set(key, "state", choice.value));
  const note = finding.querySelector("textarea");
  note.addEventListener("input", () => set(key, "note", note.value));
  note.addEventListener("keydown", (event) => event.key === "Escape" && finding.focus());
}
for (const [key, state] of Object.entries({ c: "confirmed", d: "dismissed", u: "open" })) {
  viewer.keys[key] = onCurrent((finding) => set(finding.dataset.key, "state", state));
}
viewer.keys.n = onCurrent((finding) => finding.querySelector("textarea").focus());
for (const choice of closing.querySelectorAll("button")) onPress(choice, () => close(choice.value));
for (const exporting of document.querySelectorAll("[data-export]")) {
  onPress(exporting, async () => {
    await changes.sync();
    if (changes.unsent.length) throw new Error("Some of the review is not saved yet.");
    await unlocked(() => download(`checks/${check}/report.${exporting.dataset.export}`));
  });
}
reviewer.value ||= localStorage["scanproof/reviewer"] ?? "";
control("queue").search = sessionStorage["scanproof/filters"] ?? "";
render();
startPictures(check);
viewer.start();
