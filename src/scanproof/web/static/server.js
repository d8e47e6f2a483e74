// Talking to a server that may be slow, gone, or back again.
import { element, notice } from "./page.js";

const PATIENCE_MS = 15000;

export async function request(method, path, body, { isSlow = false } = {}) {
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(`/api/${path}`, {
    method,
    headers: isJson ? { "Content-Type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
    signal: isSlow ? null : AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `The server failed (${response.status}).`), { status: response.status });
}

export async function call(...asked) {
  const response = await request(...asked);
  return response.status === 204 ? null : response.json();
}

// Through a script and not a link, so that a refusal can be shown.
export async function download(path) {
  const response = await request("GET", path, null, { isSlow: true });
  const [, encoded, plain] = response.headers.get("Content-Disposition").match(/filename(?:\*=utf-8''(.*)|="(.*)")/i);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: plain ?? decodeURIComponent(encoded) }).click();
  setTimeout(URL.revokeObjectURL, 60000, href);
}

// Calls `load` and then `show` for as long as the page is open, whatever fails. `show` may give the
// milliseconds until next time. The function that is returned does both at once.
export function polling(load, show) {
  let [turn, timer] = [0, null];
  async function refresh() {
    const own = ++turn;
    let pause;
    clearTimeout(timer);
    try {
      const loaded = await load();
      if (own === turn) pause = show(loaded);
      notice("server");
    } catch (error) {
      notice("server", error.message, !error.status && " This page goes on when it is back.");
    }
    if (own === turn) timer = setTimeout(refresh, pause ?? 2000);
  }
  addEventListener("pageshow", ({ persisted }) => persisted && refresh());
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  queueMicrotask(refresh);
  return refresh;
}
