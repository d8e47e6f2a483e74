// A check that has not ended. Its result takes this page's place, and no other's.
import { control } from "./page.js";
import { isLive, showRows } from "./rows.js";
import { call, polling } from "./server.js";

const { check, job } = control("rows").dataset;
const refresh = polling(
  () => call("GET", `queue?row=${check}&job=${job}&limit=1`),
  ({ rows }) => (rows.some(isLive) ? showRows(control("rows"), rows, refresh) : location.reload()),
);
