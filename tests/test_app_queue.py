"""The queue and the archive in Chromium, and every screen under axe-core."""

import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import (
    EDITED,
    ORIGINAL,
    button,
    choose,
    downloaded,
    locked,
    many_pages,
    opened,
    pictures,
    press,
)
from paper import LEASE_PDF, LONG_PDF
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def rows(page):
    return page.locator("#rows > li")


def test_each_document_has_a_row_and_is_closed_found_and_exported(page, server):
    files = [("=1+1.pdf", EDITED[1]), ("bad.pdf", b"text"), ("good.pdf", LEASE_PDF)]
    server.run("compare", original=("sent.pdf", LEASE_PDF), files=files)
    server.run("inspect", files=ORIGINAL)
    page.goto(server.url)
    page.get_by_label("Job").select_option("compare")
    expect(rows(page).locator(".verdict")).to_have_text(["changed", "error", "match"])
    expect(rows(page).first).to_contain_text("against sent.pdf")
    page.get_by_role("link", name="=1+1.pdf").click()
    page.get_by_label("Your name").fill("Reviewer A")
    page.locator("h1").click()
    press(page, "j", "c", "n", *"ring them", "Escape")
    button(page, "Reject").dblclick()
    expect(page.locator("#closing .said")).to_contain_text("Rejected by Reviewer A")
    page.get_by_role("link", name="Queue").click()
    expect(rows(page).locator(".verdict")).to_have_text(["error", "match"])
    page.get_by_label("Status").select_option("Open or closed")
    page.get_by_label("Verdict").select_option("changed")
    expect(rows(page)).to_contain_text(["1 of 2 findings decided"])
    page.get_by_label("Verdict").select_option("")
    page.get_by_label("Job").select_option("")
    page.get_by_label("Search").fill("RING reviewer")
    page.reload()
    expect(rows(page)).to_have_count(1)
    page.get_by_label("Choose =1+1.pdf").check()
    page.get_by_label("Search").fill("")
    page.get_by_label("Choose lease.pdf").check()
    table = downloaded(page, "Export the 2 chosen")[1].decode("utf-8-sig")
    inspected, closed = csv.DictReader(io.StringIO(table))
    assert (inspected["job"], inspected["status"]) == ("inspect", "open")
    wanted = {
        "file": "'=1+1.pdf",
        "status": "rejected",
        "closed_by": "Reviewer A",
        "notes": "ring them",
    }
    assert closed.items() >= wanted.items() and closed["closed"].startswith("20")
    button(page, "Delete good.pdf").click()
    expect(rows(page)).to_have_count(1)


def test_duplicates_among_unreadable_files_are_no_all_clear(page, server):
    opened(page, server, server.run("duplicates", files=[("a.pdf", b"text"), ("b.pdf", b"")]))
    expect(page.locator("header.error .meaning")).to_have_text(
        "Nothing was compared. 2 files could not be read."
    )
    server.run("duplicates", files=[("a.pdf", b"text"), ORIGINAL])
    page.goto(f"{server.url}/?job=duplicates")
    expect(rows(page).locator(".verdict.error")).to_have_text(["incomplete", "error"])


def test_the_archive_is_filled_searched_verified_against_and_emptied(page, server):
    page.goto(f"{server.url}/archive")
    page.get_by_role("link", name="Add originals").click()
    choose(page, "documents", ("Lease 2027.pdf", LEASE_PDF), ("long.pdf", LONG_PDF))
    button(page, "Start").click()
    originals = page.locator("#originals li")
    expect(originals).to_have_count(2)
    page.get_by_role("searchbox").fill("LEA")
    expect(originals).to_have_count(1)
    with page.expect_download() as download:
        originals.get_by_role("link").click()
    assert download.value.suggested_filename == "Lease 2027.pdf"
    button(page, "Withdraw Lease").dblclick(delay=150)
    expect(originals).to_contain_text("withdrawn")
    assert server.run("verify", files=pictures(LEASE_PDF)).json()["outcome"] == "superseded"
    button(page, "Remove Lease").click()
    expect(page.get_by_text("No originals to show.")).to_be_visible()


def test_an_add_shows_as_it_goes_and_once_cancelled_says_what_got_in(page, server):
    page.goto(f"{server.url}/archive")
    bad = [(f"bad {number}.pdf", b"text") for number in range(7)]
    server.run("add", wait=0, files=[*bad, EDITED, many_pages(600)])
    expect(page.locator("#originals")).to_contain_text("edited.pdf")
    button(rows(page).first, "Cancel").click()
    expect(rows(page).first).to_contain_text("cancelled, 7 error, 1 added")
    for words in (*(name for name, _ in bad), "long.pdf was not added.", "edited.pdf was added."):
        expect(rows(page).first).to_contain_text(words)


@pytest.mark.parametrize("width", [1280, 420])
def test_no_screen_has_a_serious_barrier_or_runs_off_the_side(page, server, width):
    def barriers():
        found = Axe().run(page).response["violations"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return [
            (own["id"], own["nodes"][0]["html"])
            for own in found
            if own["impact"] in ("serious", "critical")
        ]

    page.set_viewport_size({"width": width, "height": 800})
    server.run("add", files=ORIGINAL)
    opened(page, server, server.run("compare", original=ORIGINAL, files=[EDITED, ORIGINAL]))
    press(page, "j", "d")
    expect(page.locator(".box.current")).to_have_count(2)
    assert barriers() == []
    for address in ("/", "/archive", "/checks/gone", "/new"):
        page.goto(server.url + address)
        expect(
            page.locator(".rows > li" if address in ("/", "/archive") else "h1").first
        ).to_be_visible()
        assert barriers() == []
    choose(page, "documents", *pictures(LONG_PDF), ("secret.pdf", locked(LEASE_PDF, "x")))
    expect(page.get_by_label("Password of secret.pdf")).to_be_visible()
    assert barriers() == []
