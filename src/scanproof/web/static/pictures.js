// A review's pictures, fetched for the current page and for the findings that come into view.
import { button, control, notice, onPress } from "./page.js";
import { call, request } from "./server.js";

const AT_ONCE = 2;
const RETRY_MS = 2000;
const [near, asked] = [new Set(), new Set()];
let [current, fetching, asking] = [null, 0, null];

// Does `action`, and asks for each password that it lacks.
export async function unlocked(action) {
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (error.status !== 423 || !(await (asking ??= askForPassword(error.message)))) throw error;
    }
  }
}

function askForPassword(message) {
  const dialog = control("unlocking");
  dialog.querySelector("span").textContent = message;
  dialog.querySelector("input").value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => ((asking = null), resolve(dialog.returnValue === "unlocked"));
  });
}

async function load(check, sheet) {
  const path = `checks/${check}/sheets/${sheet.dataset.sheet}`;
  const response = await unlocked(() => request("GET", path, null, { isSlow: true }));
  const drawn = new DOMParser().parseFromString(await response.text(), "text/html").querySelectorAll("[data-slot]");
  const slots = sheet.querySelectorAll("[data-slot]");
  viewer.inPlace(() => drawn.forEach((slot, index) => slots[index].replaceWith(slot)));
  if (sheet === current) viewer.reveal();
}

export function startPictures(check) {
  let isPaused = false;

  function resume() {
    isPaused = false;
    notice("pictures");
    fetchNext();
  }

  async function fetchNext() {
    const sheet = [current, ...near].find((own) => own?.querySelector(".panes") && !asked.has(own));
    if (!sheet || isPaused || fetching >= AT_ONCE) return;
    asked.add(sheet);
    fetching += 1;
    fetchNext();
    try {
      await load(check, sheet);
    } catch (error) {
      asked.delete(sheet);
      isPaused = true;
      if (error.status) notice("pictures", `The pictures are missing. ${error.message}`, button("Try again", null, resume));
      else setTimeout(resume, RETRY_MS);
    }
    fetching -= 1;
    fetchNext();
  }

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) isIntersecting ? near.add(target) : near.delete(target);
      fetchNext();
    },
    { root: control("list"), rootMargin: "400px" },
  );
  for (const finding of viewer.findings) watcher.observe(finding.parentElement);
  addEventListener("shown", ({ target }) => ((current = target), fetchNext()));
  onPress(control("unlock"), async () => {
    await call("PUT", `checks/${check}/password`, { password: control("unlocking").querySelector("input").value }, { isSlow: true });
    control("unlocking").close("unlocked");
  });
}
