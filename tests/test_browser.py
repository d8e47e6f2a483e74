import io
import shutil

import pikepdf
import pytest
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, saved, scans
from playwright.sync_api import expect, sync_playwright
from serving import serving

from scanproof.simulation.captures import as_pdf

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
NAME = "<img src=x onerror=alert(1)>.jpg"
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.set_default_timeout(90_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request",
        lambda r: r.url.startswith((server.url, "data:", "file:")) or faults.append(r.url),
    )
    page.on(
        "dialog",
        lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog),
    )
    page.goto(server.url)
    yield page
    page.close()
    assert faults == []


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def start(page, job, *files):
    page.get_by_text(job, exact=True).click()
    page.locator("[name=files]").set_input_files(files)
    page.get_by_role("button", name="Start").click()


def test_the_demo_is_reviewed_by_keyboard_and_exported(page, tmp_path):
    page.get_by_role("button", name="Try the demo").press("Enter")
    expect(page.locator("h1")).to_contain_text("changed")
    expect(page.locator(".viewport img").first).to_be_visible()
    page.get_by_label("Kind of finding").select_option("replaced")
    for key in ("j", "c", "n", *"Bad job", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#position")).to_have_text("1 of 1")
    expect(page.locator(".finding.current [role=status]")).to_have_text("Saved")
    for key, button in (("o", "#overlay"), ("b", "#blink")):
        page.keyboard.press(key)
        expect(page.locator(button)).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".straightened").first).to_be_visible()
    for key in "+++":
        page.keyboard.press(key)
    original, scan = page.locator(".viewport").all()[:2]
    for pane in (original, scan):
        expect(pane.locator(".box.current")).to_be_in_viewport()
    before = scan.evaluate("pane => pane.scrollTop")
    original.evaluate("pane => pane.scrollBy(0, 200)")
    for _ in range(2):
        page.evaluate("new Promise(requestAnimationFrame)")
    assert scan.evaluate("pane => pane.scrollTop") == pytest.approx(before + 200, abs=8)
    page.reload()
    expect(page.locator("[data-kind=replaced] input")).to_have_value("Bad job")
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    with page.expect_download() as download:
        page.get_by_role("link", name="HTML").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".decided")).to_have_text("Confirmed by the reviewer. Note: Bad job")
    page.keyboard.press("j")
    expect(page.locator("#position")).to_contain_text("1 of")


def test_compare_keeps_a_name_as_text_and_the_check_is_deleted(page, server):
    page.locator("[name=original]").set_input_files(upload("lease.pdf", LEASE_PDF))
    start(page, "Compare", upload(NAME, saved(scans(reworded(LEASE, "3,850", "3,650"))[0], "JPEG")))
    expect(page.locator("h1")).to_have_text(f"changed {NAME}")
    page.goto(server.url)
    page.get_by_role("button", name=f"Delete {NAME}").click()
    expect(page.get_by_role("link", name=NAME)).to_have_count(0)


def test_the_archive_is_filled_searched_verified_against_and_emptied(page, server):
    start(page, "Add to archive", upload("lease.pdf", LEASE_PDF), upload("long.pdf", LONG_PDF))
    expect(page.locator("#originals li")).to_have_count(2)
    page.get_by_role("searchbox").fill("LEA")
    expect(page.locator("#originals li")).to_have_count(1)
    page.get_by_role("button", name="Withdraw lease.pdf").click()
    expect(page.locator("#originals")).to_contain_text("withdrawn")
    start(page, "Verify", upload("scan.jpg", saved(scans(LEASE_PDF)[0], "JPEG")))
    expect(page.locator("h1")).to_contain_text("superseded")
    page.goto(server.url)
    page.get_by_role("button", name="Remove lease.pdf").click()
    expect(page.locator("#originals li")).to_have_count(1)


def test_duplicates_are_reviewed(page):
    start(
        page,
        "Duplicates",
        upload("a.pdf", LEASE_PDF),
        upload("b.jpg", saved(scans(LEASE_PDF)[0], "JPEG")),
    )
    expect(page.locator("h1")).to_contain_text("1 rescan")
    expect(page.locator(".finding img").first).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("status")).to_have_text("Saved")


def test_inspect_shows_a_bad_file_beside_a_good_one(page):
    start(
        page,
        "Inspect",
        upload("a.jpg", saved(scans(LEASE_PDF)[0][:900], "JPEG")),
        upload("b.pdf", b"text"),
    )
    expect(page.locator("table")).to_contain_text("error")
    expect(page.locator("article").first).to_contain_text("b.pdf is not a document")
    expect(page.locator("article").last).to_contain_text("edited-pixels")


def test_odd_pages_show_their_distances_and_load_only_when_opened(page):
    start(page, "Odd pages", upload("contract.pdf", as_pdf([*scans(LONG_PDF), *scans(LEASE_PDF)])))
    expect(page.locator(".distances li").nth(3)).to_be_visible()
    assert page.locator(".viewport").count() == 0
    page.locator("summary").nth(1).press("Enter")
    expect(page.locator(".viewport")).to_have_count(1)


def test_long_work_shows_progress_and_is_cancelled(page):
    with pikepdf.open(io.BytesIO(as_pdf(scans(LONG_PDF)[:1]))) as pdf:
        pdf.pages.extend([pdf.pages[0]] * 199)
        pdf.save(long := io.BytesIO())
    start(page, "Inspect", upload("long.pdf", long.getvalue()))
    expect(page.locator("#checks li").first).to_contain_text("of 200 pages")
    page.get_by_role("button", name="Cancel long.pdf").click()
    expect(page.locator("#checks li").first).to_contain_text("cancelled")
