// The queue's rows, which the archive's page and a running check show too.
import { button, counted, dated, element, showList, signature } from "./page.js";
import { call } from "./server.js";

const REMARKS_SHOWN = 2;
const LIVE_MS = 500;
export const isLive = (row) => ["queued", "running"].includes(row.state);
export const nameOf = (row) => `${row.id}/${row.number}`;

function remarks(lines) {
  const items = lines.map((line) => element("small", {}, line));
  const rest = items.splice(REMARKS_SHOWN);
  return [...items, rest.length && element("details", {}, element("summary", {}, `${rest.length} more`), ...rest)];
}

function item(row, refresh, leading) {
  const { id, title, closing } = row;
  const [progress, pages] = [element("progress"), element("small")];
  progress.setAttribute("aria-label", `Progress of ${title}`);
  const slowly = (method, path) => call(method, path, null, { isSlow: true }).then(refresh);
  const lost = row.of > 1 ? `the whole check, with all its ${row.of} results` : `the check of ${title}`;
  const question = row.job === "add" ? "Delete this entry? The originals stay." : `Delete ${lost}, its files and its review?`;
  const made = element(
    "li", {},
    leading?.(row),
    element(
      "div", { className: "wide" },
      element("a", { href: `/checks/${id}${row.of > 1 ? `?document=${row.number}` : ""}` }, element("bdi", {}, title)),
      row.original && element("small", {}, "against ", element("bdi", {}, row.original)),
      element("small", {}, `${row.job} · ${dated(row.created)}`),
      ...remarks(row.remarks),
    ),
    element("span", { className: "outcome" }, ...(isLive(row) ? [progress, pages] : [element("span", { className: `verdict ${row.tone}` }, row.verdict)])),
    element(
      "span", { className: "standing" },
      closing && element("b", {}, closing.value === "accepted" ? "Accepted" : "Rejected"),
      closing && element("small", {}, signature(closing)),
      row.findings && `${row.confirmed + row.dismissed} of ${counted(row.findings, "finding")} decided`,
    ),
    isLive(row)
      ? button("Cancel", title, () => slowly("POST", `checks/${id}/cancel`))
      : button("Delete", title, () => confirm(question) && slowly("DELETE", `checks/${id}`)),
  );
  made.update = ({ pages: total, pages_done: done, state }) => {
    if (total) Object.assign(progress, { max: total, value: done });
    pages.textContent = total ? `${done} of ${counted(total, "page")}` : state;
  };
  return made;
}

// Gives the milliseconds until they should be shown again, if that is soon.
export function showRows(list, rows, refresh, leading) {
  showList(list, rows, (row) => (isLive(row) ? row.id : row), (row) => item(row, refresh, leading));
  return rows.some(isLive) ? LIVE_MS : undefined;
}
