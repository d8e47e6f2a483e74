// The start page. Its filters are in the address, so that Back and a reload keep them.
import { Changes, checksWithUnsent } from "./changes.js";
import { control, counted, element, notice, onPress } from "./page.js";
import { nameOf, showRows } from "./rows.js";
import { call, download, polling } from "./server.js";

const PAGE = 50;
const form = control("filters");
const filters = { search: "", status: "open", verdict: "", job: "", skip: 0, ...Object.fromEntries(new URLSearchParams(location.search)) };
const chosen = new Set();
const refresh = polling(load, show);

async function load() {
  const [answer] = await Promise.all([call("GET", `queue?${new URLSearchParams({ ...filters, limit: PAGE })}`), sendUnsent()]);
  return answer;
}

async function sendUnsent() {
  await Promise.allSettled(checksWithUnsent().map((check) => new Changes(check).sync()));
  const [stuck] = checksWithUnsent();
  notice("unsent", stuck && "Some of a review is not saved yet. ", stuck && element("a", { href: `/checks/${stuck}` }, "Open it"));
}

function tick(row) {
  const box = element("input", { type: "checkbox", checked: chosen.has(nameOf(row)) });
  box.setAttribute("aria-label", `Choose ${row.title}`);
  box.addEventListener("change", () => (chosen[box.checked ? "add" : "delete"](nameOf(row)), showExport()));
  return box;
}

function showExport() {
  control("export").textContent = `Export ${chosen.size ? `the ${chosen.size} chosen` : "these"} as a table`;
}

function show({ rows, total, verdicts }) {
  const [skip, { verdict }] = [Number(filters.skip), form.elements];
  if (skip && !rows.length) return filter({ skip: 0 });
  for (const own of verdicts) if (![...verdict.options].some((known) => known.value === own)) verdict.add(new Option(own));
  verdict.value = filters.verdict;
  control("count").textContent = `${total > PAGE ? `${skip + 1}–${skip + rows.length} of ` : ""}${counted(total, "result")}`;
  control("empty").hidden = verdicts.length + total > 0;
  control("export").hidden = !total && !chosen.size;
  control("newer").hidden = !skip;
  control("older").hidden = skip + PAGE >= total;
  return showRows(control("rows"), rows, refresh, tick);
}

function filter(changed) {
  sessionStorage["scanproof/filters"] = new URLSearchParams(Object.assign(filters, changed));
  history.replaceState(null, "", `?${sessionStorage["scanproof/filters"]}`);
  refresh();
}

for (const field of form.elements) field.value = filters[field.name];
sessionStorage["scanproof/filters"] = location.search;
form.addEventListener("input", ({ target }) => filter({ [target.name]: target.value, skip: 0 }));
form.addEventListener("submit", (event) => event.preventDefault());
for (const [id, by] of Object.entries({ newer: -PAGE, older: PAGE })) {
  onPress(control(id), () => (filter({ skip: Math.max(Number(filters.skip) + by, 0) }), scrollTo(0, 0)));
}
onPress(control("export"), () => download(`queue.csv?${new URLSearchParams(chosen.size ? [...chosen].map((name) => ["row", name]) : filters)}`));
onPress(control("demo"), async () => location.assign(`/checks/${(await call("POST", "jobs/demo", null, { isSlow: true })).id}`));
showExport();
