"""Real Chromium on a real server, for the tests of the review app."""

import io
import shutil
from contextlib import contextmanager

import pikepdf
import pytest
from paper import LEASE, LEASE_PDF, LONG_PDF, saved, scans
from playwright.sync_api import expect, sync_playwright

from scanproof.simulation.captures import as_pdf

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Each new window would start a process to draw parts of them, which costs more than most tests.
_WITHOUT_TOOLBARS = (
    "--disable-features=InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"
)
ORIGINAL = "lease.pdf", LEASE_PDF
_RENT = "The Tenant shall pay $8,850.00 a month, in advance, until 30 June 2037."
EDITED = "edited.pdf", LEASE.with_text(2, _RENT).typeset()  # with two findings
expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[_WITHOUT_TOOLBARS])


@contextmanager
def profile(browser):
    """Fails if a script does, or if anything is asked of another host."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    own = "http://127.0.0.1:", "blob:", "data:", "file:"
    context.set_default_timeout(60_000)
    context.on("weberror", lambda failure: faults.append(failure.error))
    context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    context.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    context.on("dialog", lambda own: own.accept() if own.type == "confirm" else faults.append(own))
    yield context
    context.close()
    assert faults == []


def opened(page, server, answer, query=""):
    """Goes to the review of the check that `answer` started, and gives its address in the API."""
    page.goto(f"{server.url}/checks/{answer.json()['id']}{query}")
    return answer.headers["location"]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def button(within, name):
    return within.get_by_role("button", name=name)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def choose(page, zone, *files):
    uploads = [{"name": name, "mimeType": "", "buffer": data} for name, data in files]
    page.locator(f"#{zone} [type=file]").first.set_input_files(uploads)


def drop(page, zone, *paths):
    """As the desktop drops them, folders too."""
    page.locator(f"#{zone}").scroll_into_view_if_needed()
    box, session = page.locator(f"#{zone}").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 30, "y": box["y"] + 20, "data": data}
        session.send("Input.dispatchDragEvent", event)


def locked(pdf, password):
    with pikepdf.open(io.BytesIO(pdf)) as document:
        document.save(output := io.BytesIO(), encryption=pikepdf.Encryption(password, password))
    return output.getvalue()


def many_pages(count):
    with pikepdf.open(io.BytesIO(as_pdf(scans(LONG_PDF)[:1]))) as pdf:
        pdf.pages.extend([pdf.pages[0]] * (count - 1))
        pdf.save(output := io.BytesIO())
    return "long.pdf", output.getvalue()


def pictures(pdf):
    return [(f"page {n}.jpg", saved(page, "JPEG")) for n, page in enumerate(scans(pdf), 1)]
