const findings = [...document.querySelectorAll(".finding")];
const position = document.getElementById("position");
const overlay = document.getElementById("overlay");
let current = -1;

function select(index) {
  current = index;
  for (const element of document.querySelectorAll(".current")) element.classList.remove("current");
  const id = findings[index].id;
  for (const element of document.querySelectorAll(`#${id}, [href="#${id}"]`)) {
    element.classList.add("current");
  }
  position.textContent = `${index + 1} of ${findings.length}`;
}

function step(by) {
  if (!findings.length) return;
  const index = (Math.max(current, by < 0 ? 0 : -1) + by + findings.length) % findings.length;
  findings[index].closest("details").open = true;
  findings[index].focus({ preventScroll: true });
  findings[index].scrollIntoView({ block: "nearest" });
  select(index);
}

function toggleOverlay() {
  overlay?.setAttribute("aria-pressed", document.body.classList.toggle("overlaid"));
}

const keys = {
  j: () => step(1),
  arrowright: () => step(1),
  k: () => step(-1),
  arrowleft: () => step(-1),
  o: toggleOverlay,
};
position.textContent = `${findings.length} finding${findings.length === 1 ? "" : "s"}`;
findings.forEach((finding, index) => finding.addEventListener("focus", () => select(index)));
document.getElementById("next").addEventListener("click", keys.j);
document.getElementById("previous").addEventListener("click", keys.k);
overlay?.addEventListener("click", toggleOverlay);
document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key.toLowerCase()]?.();
});
