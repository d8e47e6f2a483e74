// What every page does with its elements.
export const control = (id) => document.getElementById(id);
export const counted = (count, thing) => `${count.toLocaleString()} ${thing}${count === 1 ? "" : "s"}`;
export const dated = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const signature = ({ by, time }) => `by ${by || "the reviewer"}${time ? `, ${dated(time)}` : ""}`;

// Names and messages only ever become text nodes.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// What goes wrong is said beside the button, and a double click is one click.
export function onPress(pressed, action) {
  const problem = element("span", { className: "problem" });
  problem.setAttribute("role", "alert");
  pressed.addEventListener("click", async (event) => {
    event.preventDefault();
    if (event.detail > 1 || pressed.getAttribute("aria-busy")) return;
    problem.remove();
    pressed.setAttribute("aria-busy", true);
    try {
      await action();
    } catch (error) {
      problem.textContent = error.message;
      pressed.parentElement?.append(problem);
      problem.scrollIntoView({ block: "nearest" });
    }
    pressed.removeAttribute("aria-busy");
  });
  return pressed;
}

export function button(label, about, action) {
  const made = element("button", { type: "button" }, label);
  if (about) made.setAttribute("aria-label", `${label} ${about}`);
  return onPress(made, action);
}

// An item is made anew only if its key changed, so that polling takes no focus away.
export function showList(list, entries, keyOf, itemOf) {
  const old = new Map([...list.children].map((item) => [item.key, item]));
  const items = entries.map((entry) => {
    const key = JSON.stringify(keyOf(entry));
    const item = old.get(key) ?? Object.assign(itemOf(entry), { key });
    old.delete(key);
    item.update?.(entry);
    return item;
  });
  for (const item of old.values()) item.remove();
  items.forEach((item, index) => list.children[index] === item || list.insertBefore(item, list.children[index] ?? null));
}

// At the top of the page, one for each `name`. Without words it goes away.
export function notice(name, ...words) {
  const old = control(`notice-${name}`);
  const fresh = element("p", { id: `notice-${name}` }, ...words);
  if (old?.textContent === fresh.textContent) return;
  old?.remove();
  if (fresh.textContent) control("notices").append(fresh);
}
