// The archive's originals, and the latest additions to it.
import { button, control, counted, dated, element, onPress, showList } from "./page.js";
import { showRows } from "./rows.js";
import { call, polling } from "./server.js";

const PAGE = 20;
let skip = 0;
const refresh = polling(load, show);

function load() {
  const query = new URLSearchParams({ name: control("search").value, skip, limit: PAGE + 1 });
  return Promise.all([call("GET", `archive?${query}`), call("GET", "queue?job=add&limit=10")]);
}

function item({ file, sha256, pages, added, withdrawn }) {
  const change = (method, path, body) => call(method, `archive/${sha256}${path}`, body, { isSlow: true }).then(refresh);
  return element(
    "li", {},
    element(
      "div", { className: "wide" },
      element("a", { href: `/api/archive/${sha256}/file`, download: "" }, element("bdi", {}, file)),
      element("small", {}, `${counted(pages, "page")} · added ${dated(added)} · ${sha256.slice(0, 12)}`),
    ),
    withdrawn && element("span", { className: "verdict blank" }, "withdrawn"),
    button(withdrawn ? "Reinstate" : "Withdraw", file, () => change("PUT", "/withdrawn", { withdrawn: !withdrawn })),
    button("Remove", file, () => confirm(`Remove ${file} from the archive?`) && change("DELETE", "")),
  );
}

function show([originals, { rows }]) {
  showList(control("originals"), originals.slice(0, PAGE), (own) => own, item);
  control("no-originals").hidden = originals.length > 0;
  control("newer").hidden = !skip;
  control("older").hidden = originals.length <= PAGE;
  control("additions").hidden = !rows.length;
  return showRows(control("rows"), rows, refresh);
}

control("search").addEventListener("input", () => ((skip = 0), refresh()));
onPress(control("newer"), () => ((skip = Math.max(skip - PAGE, 0)), refresh()));
onPress(control("older"), () => ((skip += PAGE), refresh()));
