const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const control = (id) => document.getElementById(id);
const findings = all(".finding");
const linksTo = (finding) => all(`[href="#${finding.id}"]`, finding.closest("details"));
const shown = () => findings.filter((finding) => !finding.hidden);
let current = null;
let zoom = 1;

function count() {
  const { length } = shown();
  const place = shown().indexOf(current) + 1;
  control("position").textContent = place
    ? `${place} of ${length}`
    : `${length} finding${length === 1 ? "" : "s"}`;
}

function select(finding) {
  current = finding;
  for (const element of all(".current")) element.classList.remove("current");
  for (const element of [finding, ...linksTo(finding)]) element.classList.add("current");
  for (const box of linksTo(finding).reverse()) if (box.matches(".box")) centre(box);
  count();
}

// Each pane goes to its own box, since a scan never lies exactly as its original does.
function centre(box) {
  const pane = box.closest(".viewport");
  scrollPane(
    pane,
    box.offsetLeft + (box.offsetWidth - pane.clientWidth) / 2,
    box.offsetTop + (box.offsetHeight - pane.clientHeight) / 2,
  );
}

function scrollPane(pane, left, top) {
  pane.scrollTo(left, top);
  pane.settled = [pane.scrollLeft, pane.scrollTop];
}

function follow({ target: pane }) {
  if (!pane.matches?.(".viewport")) return;
  const [left, top] = pane.settled ?? [0, 0];
  pane.settled = [pane.scrollLeft, pane.scrollTop];
  for (const other of all(".viewport", pane.closest(".columns"))) {
    const scale = other.scrollHeight / pane.scrollHeight;
    const [x, y] = [pane.scrollLeft - left, (pane.scrollTop - top) * scale];
    if (other !== pane && (x || y)) scrollPane(other, other.scrollLeft + x, other.scrollTop + y);
  }
}

function zoomBy(factor) {
  const panes = all("details[open] .viewport");
  const middles = panes.map((pane) => [
    (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth,
    (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight,
  ]);
  zoom = Math.min(Math.max(zoom * factor, 1), 5);
  document.body.style.setProperty("--zoom", zoom);
  panes.forEach((pane, index) => {
    const [x, y] = middles[index];
    scrollPane(pane, x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
  });
  if (current) select(current);
}

function step(by) {
  const visible = shown();
  const from = Math.max(visible.indexOf(current), by < 0 ? 0 : -1);
  const finding = visible.at((from + by) % visible.length);
  if (!finding) return;
  finding.closest("details").open = true;
  finding.focus({ preventScroll: true });
  finding.scrollIntoView({ block: "nearest" });
  select(finding);
}

function filter() {
  const kind = control("kind").value;
  for (const finding of findings) {
    finding.hidden = Boolean(kind) && finding.dataset.kind !== kind;
    for (const box of linksTo(finding)) box.hidden = finding.hidden;
  }
  count();
}

function toggle(view) {
  const isOn = document.body.dataset.view !== view;
  document.body.dataset.view = isOn ? view : "";
  for (const id of ["overlay", "blink"]) control(id)?.setAttribute("aria-pressed", isOn && id === view);
}

const keys = {
  j: () => step(1),
  k: () => step(-1),
  o: () => toggle("overlay"),
  b: () => toggle("blink"),
  f: () => control("kind").focus(),
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
};
const buttons = { next: "j", previous: "k", overlay: "o", blink: "b", "zoom-in": "+", "zoom-out": "-" };
for (const [id, key] of Object.entries(buttons)) control(id)?.addEventListener("click", keys[key]);
for (const kind of new Set(findings.map((finding) => finding.dataset.kind))) {
  control("kind").add(new Option(kind));
}
for (const finding of findings) finding.addEventListener("focusin", () => select(finding));
control("kind").addEventListener("change", filter);
document.addEventListener("scroll", follow, true);
document.addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey && !event.target.matches("input")) {
    event.preventDefault();
    action();
  }
});
count();
