// The viewer. All that it shows follows from `view`, and the place in it is always in sight.
const viewer = (() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const control = (id) => document.getElementById(id);
  const [list, stops, findings] = [control("list"), all(".stop"), all(".finding")];
  const view = { place: stops[0], filter: "", zoom: innerWidth < 600 ? 2.25 : 1, mode: "" };
  const keys = {};
  let addressing = null;

  const passes = ({ dataset }) => [dataset.kind, "", dataset.state === "open" && "undecided"].includes(view.filter);
  const shown = () => findings.filter((own) => !own.hidden);
  const linksTo = (stop, within) => all(`[href="#${stop.id}"]`, within);

  function sheetOf(stop) {
    const article = stop.closest("article") ?? document;
    const first = article.querySelector(".finding:not([hidden])")?.closest(".sheet");
    return stop.closest(".sheet") ?? first ?? article.querySelector(".sheet");
  }

  function isInSight(element) {
    const [own, frame] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
    const visible = Math.min(own.bottom, frame.bottom) - Math.max(own.top, frame.top);
    return own.height > 0 && visible >= Math.min(own.height, frame.height) / 2;
  }

  function render() {
    const { place, zoom, mode } = view;
    const sheet = sheetOf(place);
    // One that has just been decided stays until it is left, so that the list does not jump.
    for (const own of findings) own.hidden = !passes(own) && own !== place;
    for (const own of all(".current")) own.classList.remove("current");
    const chip = sheet && linksTo(sheet.firstElementChild, sheet.parentElement.querySelector(".pages"))[0];
    const boxes = sheet ? linksTo(place, sheet) : [];
    for (const own of [place, sheet, sheet?.parentElement, chip, ...boxes]) own?.classList.add("current");
    for (const box of sheet ? all(".panes a", sheet) : []) {
      const finding = control(box.hash.slice(1));
      [box.hidden, box.dataset.state] = [finding.hidden, finding.dataset.state];
    }
    const [count, number] = [shown().length, shown().indexOf(place) + 1];
    control("position").textContent = number ? `${number} of ${count}` : `${count} finding${count === 1 ? "" : "s"}`;
    control("filter").value = view.filter;
    document.body.style.setProperty("--zoom", zoom);
    document.body.dataset.view = mode;
    for (const id of ["overlay", "blink"]) {
      control(id).setAttribute("aria-pressed", id === mode);
      control(id).hidden = !sheet?.querySelector(".straightened");
    }
    return { sheet, chip, boxes };
  }

  function renderPage() {
    const { sheet, chip, boxes } = render();
    chip?.parentElement.scrollTo(chip.offsetLeft - chip.parentElement.clientWidth / 2, 0);
    // Each pane goes to its own box, since a scan never lies exactly as its original does.
    for (const box of boxes.filter((own) => own.matches(".box"))) {
      const pane = box.closest(".viewport");
      const left = box.parentElement.offsetLeft - pane.offsetLeft + box.offsetLeft;
      scrollPane(pane, left + (box.offsetWidth - pane.clientWidth) / 2, box.offsetTop + (box.offsetHeight - pane.clientHeight) / 2);
    }
    if (sheet) sheet.dispatchEvent(new Event("shown", { bubbles: true }));
  }

  function reveal() {
    renderPage();
    view.place.scrollIntoView({ block: "nearest" });
    view.place.querySelector(".decision")?.scrollIntoView({ block: "nearest" });
  }

  function address() {
    const query = new URLSearchParams(location.search);
    view.filter ? query.set("show", view.filter) : query.delete("show");
    history.replaceState(null, "", `${location.pathname}${query.size ? "?" : ""}${query}#${view.place.id}`);
  }

  function go(place) {
    view.place = place;
    reveal();
    place.focus({ preventScroll: true });
    address();
  }

  function followTheList() {
    const place = isInSight(view.place) ? view.place : stops.find(isInSight);
    if (!place || place === view.place) return;
    view.place = place;
    renderPage();
    clearTimeout(addressing);
    addressing = setTimeout(address, 100); // browsers refuse a flood of these
  }

  function followTheAddress() {
    view.filter = new URLSearchParams(location.search).get("show") ?? "";
    go(stops.find((own) => `#${own.id}` === location.hash) ?? stops[0]);
  }

  function step(by) {
    const at = stops.indexOf(view.place);
    const around = [...stops.slice(at + 1), ...stops.slice(0, at)].filter((own) => own.matches(".finding") && passes(own));
    go(around.at(by > 0 ? 0 : -1) ?? view.place);
  }

  function filterBy(filter) {
    view.filter = filter;
    if (view.place.matches(".finding") && !passes(view.place)) view.place = sheetOf(view.place).firstElementChild;
    reveal();
    address();
  }

  function scrollPane(pane, left, top) {
    pane.scrollTo(left, top);
    pane.settled = [pane.scrollLeft, pane.scrollTop];
  }

  function followThePane(pane) {
    const [left, top] = pane.settled ?? [0, 0];
    pane.settled = [pane.scrollLeft, pane.scrollTop];
    for (const other of all(".viewport", pane.closest(".panes"))) {
      const [x, y] = [pane.scrollLeft - left, ((pane.scrollTop - top) * other.scrollHeight) / pane.scrollHeight];
      if (other !== pane && (x || y)) scrollPane(other, other.scrollLeft + x, other.scrollTop + y);
    }
  }

  function zoomBy(factor) {
    const middles = all(".sheet.current .viewport").map((pane) => [
      pane,
      (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth,
      (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight,
    ]);
    view.zoom = Math.min(Math.max(view.zoom * factor, 1), 8);
    render();
    for (const [pane, x, y] of middles) {
      scrollPane(pane, x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
    }
    renderPage();
  }

  function toggle(mode) {
    view.mode = view.mode === mode ? "" : mode;
    render();
  }

  // For whatever changes the list's height: the place stays where it is on the screen.
  function inPlace(change = () => {}) {
    const [top, wasInSight] = [view.place.getBoundingClientRect().top, isInSight(view.place)];
    change();
    render();
    if (wasInSight) list.scrollBy(0, view.place.getBoundingClientRect().top - top);
  }

  function start() {
    document.body.classList.add("viewer");
    for (const kind of new Set(findings.map((own) => own.dataset.kind))) control("filter").add(new Option(kind));
    history.scrollRestoration = "manual";
    followTheAddress();
    new ResizeObserver(reveal).observe(list);
    addEventListener("hashchange", followTheAddress);
  }

  const buttons = {
    next: ["j", () => step(1)],
    previous: ["k", () => step(-1)],
    overlay: ["o", () => toggle("overlay")],
    blink: ["b", () => toggle("blink")],
    "zoom-in": ["+", () => zoomBy(1.5)],
    "zoom-out": ["-", () => zoomBy(1 / 1.5)],
  };
  for (const [id, [key, action]] of Object.entries(buttons)) control(id).addEventListener("click", (keys[key] = action));
  Object.assign(keys, { "=": keys["+"], f: () => control("filter").focus() });
  control("filter").addEventListener("change", ({ target }) => filterBy(target.value));
  list.addEventListener("focusin", ({ target }) => {
    const place = !target.matches("a") && target.closest(".stop");
    if (!place || place === view.place) return;
    view.place = place;
    inPlace();
    renderPage();
    address();
  });
  list.addEventListener("click", (event) => {
    const place = stops.find((own) => `#${own.id}` === event.target.closest("a")?.getAttribute("href"));
    if (!place) return;
    event.preventDefault();
    history.pushState(null, "");
    go((place.matches("h2") && place.parentElement.querySelector(".finding:not([hidden])")) || place);
  });
  list.addEventListener("scroll", ({ target }) => (target === list ? followTheList() : target.matches(".viewport") && followThePane(target)), true);
  addEventListener("keydown", (event) => {
    const action = keys[event.key?.toLowerCase()];
    const isTyping = event.target.closest?.("input, textarea, select, dialog");
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
  return { view, keys, findings, start, reveal, inPlace, isInSight };
})();
