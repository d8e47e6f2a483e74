// A new check. The page follows from `draft`, which outlasts Back and a reload; the server holds the files.
import { chosenFiles, droppedFiles } from "./dropping.js";
import { button, control, counted, dated, element, onPress, showList } from "./page.js";
import { call, polling, request } from "./server.js";

const STORED = "scanproof/draft";
const NOT_SENT = "It was not sent. Add it again.";
const ANY = "Drop files, folders, zips or mails here.";
const REFERENCES = {
  compare: ["Original", "Drop one file here, or a picture of each page."],
  "age-estimate": ["Age model", "Drop a model here. “Learn ages” makes one."],
  "age-fit": ["Table of ages", "Drop a CSV file with the columns file and year, or file and label."],
};
const DOCUMENTS = { compare: "Returned documents", add: "Originals", "age-fit": "Pages of known age" };
const form = control("new");
const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }); // page 2 before page 10
const folderOf = ({ name }) => name.slice(0, name.lastIndexOf("/") + 1);
const draft = { job: "compare", reference: [], documents: [], skipped: 0, ...JSON.parse(sessionStorage[STORED] ?? "{}") };
const zones = ["reference", "documents"];
let [sending, archivePassword] = [Promise.resolve(), ""];

const inUse = () => [...(draft.job in REFERENCES ? draft.reference : []), ...draft.documents];
const pictures = () => (draft.job === "age-fit" ? [] : draft.documents.filter((own) => own.is_a_picture));
const activeOptions = () => [...form.querySelectorAll("[data-jobs]:not([hidden]) [name]")].map((field) => field.name);

function change(action) {
  const before = pictures().length;
  action();
  if (pictures().length > before) draft.pictures = null; // the answer was about other pictures
  sessionStorage[STORED] = JSON.stringify(draft);
  render();
}

function swap(file, others) {
  change(() => zones.forEach((zone) => (draft[zone] = draft[zone].flatMap((own) => (own === file ? others : own)))));
}

function remove(file) {
  swap(file, []);
  if (file.id) call("DELETE", `intake/files/${file.id}`).catch(() => {}); // the server clears it later
}

function add(zone, found) {
  const each = found.sort(byName).map((own) => [own, { key: Math.random(), name: own.name, isSending: true }]);
  change(() => draft[zone].push(...each.map(([, listed]) => listed)));
  for (const [own, listed] of each) sending = sending.then(() => draft[zone].includes(listed) && send(own, listed));
}

async function send({ name, file, isInAFolder }, listed) {
  const body = new FormData();
  for (const [field, value] of Object.entries({ name, file, in_a_folder: Boolean(isInAFolder) })) body.append(field, value);
  try {
    if (!file) throw new Error("It cannot be read.");
    const held = await call("POST", "intake/files", body, { isSlow: true });
    draft.skipped += !held.length;
    swap(listed, held);
  } catch (error) {
    swap(listed, [{ key: listed.key, name, problem: error.status || !file ? error.message : NOT_SENT }]);
  }
}

function passwordPrompt(file) {
  const field = element("input", { type: "password", placeholder: "Its password", autocomplete: "new-password", size: 14 });
  const unlock = button("Unlock", file.name, async () => {
    swap(file, await call("PUT", `intake/files/${file.id}/password`, { password: field.value }, { isSlow: true }));
  });
  field.setAttribute("aria-label", `Password of ${file.name}`);
  field.addEventListener("keydown", ({ key }) => key === "Enter" && unlock.click());
  return element("span", { className: "line" }, field, unlock);
}

function item(file) {
  const remark = file.isSending ? "Sending…" : (file.problem ?? (file.is_locked && "It needs a password."));
  return element(
    "li", {},
    element("span", { className: "wide" }, element("bdi", {}, file.name), remark && element("small", { className: file.isSending ? "" : "problem" }, remark)),
    file.is_locked && passwordPrompt(file),
    button("Remove", file.name, () => remove(file)),
  );
}

// Each as its files. Pictures that belong together stand where the first of them did.
function documents() {
  const [groups, joined] = [new Map(), draft.pictures === "apart" ? [] : pictures()];
  for (const file of draft.documents) {
    const key = !joined.includes(file) ? file : draft.pictures === "by-folder" ? folderOf(file) : "";
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  return [...groups.values()].map((files) => files.sort(byName));
}

function render() {
  const { job } = draft;
  for (const label of form.querySelectorAll("[data-jobs]")) label.hidden = !label.dataset.jobs.split(" ").includes(job);
  control("options").hidden = !activeOptions().length;
  for (const field of form.querySelectorAll("[name]:not([type=password])")) {
    const value = draft[field.name];
    if (field.type === "radio") field.checked = field.value === value;
    else if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field.value !== (value ?? "")) field.value = value ?? "";
  }
  for (const [zone, words] of Object.entries({ reference: REFERENCES[job], documents: [DOCUMENTS[job] ?? "Documents", ANY] })) {
    const box = control(zone);
    box.hidden = !words;
    [box.children[0].textContent, box.children[1].textContent] = words ?? [];
    box.querySelector(".clear").hidden = draft[zone].length < 2;
    showList(box.querySelector("ul"), draft[zone], (file) => file, item);
  }
  control("models").hidden = job !== "age-estimate" || control("models").length < 2;
  control("reference").lastElementChild.textContent = draft.reference.length > 1 && !obstacleOfReference() ? "These are its pages, in the order of their names." : "";
  control("documents").lastElementChild.textContent = draft.skipped ? `Skipped, since they are no documents: ${counted(draft.skipped, "file")}.` : "";
  const { length } = pictures();
  control("pictures").hidden = length < 2;
  control("pictures").firstElementChild.textContent = `Are the ${length} pictures the pages of one document?`;
  control("by-folder").hidden = new Set(pictures().map(folderOf)).size < 2;
  const isPartial = draft.pages && activeOptions().includes("pages");
  const count = draft.documents.length && (length < 2 || draft.pictures) && counted(documents().length, "document");
  control("summary").textContent = [count, isPartial && `Only pages ${draft.pages} will be checked`].filter(Boolean).join(". ");
}

function obstacleOfReference() {
  const [{ length }, [title]] = [draft.reference, REFERENCES[draft.job] ?? []];
  if (title && !length) return `Add a file under “${title}”.`;
  const arePages = draft.job === "compare" && draft.reference.every((own) => own.is_a_picture);
  return title && length > 1 && !arePages && `“${title}” takes one file. Remove the others.`;
}

function obstacle() {
  const [locked, lost] = [inUse().find((own) => own.is_locked), inUse().find((own) => !own.id)];
  if (locked) return `Give the password of ${locked.name}, or remove it.`;
  if (lost) return `The server does not have ${lost.name}. Remove it, and add it again.`;
  if (!draft.documents.length) return `Add a file under “${control("documents-title").textContent}”.`;
  return pictures().length > 1 && !draft.pictures && "Say whether the pictures are the pages of one document.";
}

async function start() {
  await sending;
  const fault = obstacleOfReference() || obstacle();
  if (fault) throw new Error(fault);
  const [{ job }, ids] = [draft, (files) => files.map((own) => own.id)];
  const options = Object.fromEntries(activeOptions().map((name) => [name, name === "password" ? archivePassword : draft[name]]));
  const reference = job in REFERENCES ? ids(draft.reference.toSorted(byName)) : [];
  const { id } = await call("POST", "intake/start", { job, reference, documents: documents().map(ids), ...options }, { isSlow: true });
  change(() => Object.assign(draft, { documents: [], skipped: 0, pictures: null }, reference.length && { reference: [] }));
  location.assign(job === "add" ? "/archive" : `/checks/${id}`);
}

// A restarted server has lost the files, and a reload those that were being sent.
async function findLost() {
  const listed = zones.flatMap((zone) => draft[zone]).filter((own) => own.id);
  const held = new Set(await call("GET", "intake"));
  return listed.filter((own) => !held.has(own.id));
}
const markLost = (files) => files.forEach((own) => swap(own, [{ key: own.key ?? own.id, name: own.name, problem: NOT_SENT }]));

async function offerModels() {
  const { rows } = await call("GET", "queue?job=age-fit");
  const models = rows.filter((row) => row.state === "done").map((row) => new Option(`${dated(row.created)}, ${row.verdict}`, row.id));
  control("models").replaceChildren(new Option("Or one that was learnt here", ""), ...models);
  render();
}

for (const zone of zones) {
  const box = control(zone);
  for (const input of box.querySelectorAll("[type=file]")) {
    input.addEventListener("change", () => (add(zone, chosenFiles(input.files)), (input.value = "")));
  }
  box.addEventListener("drop", async (event) => add(zone, await droppedFiles(event.dataTransfer)));
  onPress(box.querySelector(".clear"), () => (draft[zone].forEach(remove), change(() => (draft.skipped = 0))));
}
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault(); // or a file that misses its zone would replace the page
    for (const zone of zones) control(zone).classList.toggle("over", type === "dragover" && control(zone).contains(event.target));
  });
}
form.addEventListener("input", ({ target: { name, type, value, checked } }) => {
  if (name === "password") archivePassword = value;
  else if (name) change(() => (draft[name] = type === "checkbox" ? checked : value));
});
form.addEventListener("submit", (event) => event.preventDefault());
control("models").addEventListener("change", async ({ target }) => {
  const name = `Model of ${target.selectedOptions[0].text}`;
  const file = await request("GET", `checks/${target.value}/model`).then((answer) => answer.blob(), () => null);
  draft.reference.forEach(remove);
  add("reference", [{ name, file }]);
  target.value = "";
});
onPress(control("start"), start);
change(() => (draft.job = new URLSearchParams(location.search).get("job") ?? draft.job));
history.replaceState(null, "", location.pathname);
markLost(zones.flatMap((zone) => draft[zone]).filter((own) => own.isSending));
addEventListener("pageshow", render); // after the browser has restored what it remembers
polling(findLost, markLost);
offerModels().catch(() => {}); // the polling says that the server is gone
