"""Reviewing a check in Chromium."""

import io
import re
from functools import cache

import docx
import pikepdf
import pypdf
import pytest
from browsing import EDITED, ORIGINAL, button, downloaded, opened, pictures, press
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, rng, saved, scans
from playwright.sync_api import expect

from scanproof.simulation.captures import as_pdf
from scanproof.simulation.contracts import random_contract

pytestmark = pytest.mark.slow

NAME = "<img src=x onerror=alert(1)>.pdf"


@pytest.fixture
def check(page, server):
    return opened(page, server, server.run("compare", original=ORIGINAL, files=EDITED))


def states(server, check):
    decisions = server.client.get(check).json()["decisions"]
    return {key: own["state"] for key, own in decisions.items() if own["state"] != "open"}


def settled(page):
    expect(page.get_by_text("Saving…")).to_have_count(0)


def text_of(pdf):
    return " ".join(
        " ".join(p.extract_text() for p in pypdf.PdfReader(io.BytesIO(pdf)).pages).split()
    )


@cache
def twenty_pages():
    contract = edited = random_contract(rng(3), 150, passages=3)
    for index in range(0, len(contract.clauses), 4):
        edited = edited.with_text(index, contract.clauses[index].text.replace("all ", "alt ", 1))
    return {"original": ("sent.pdf", contract.typeset()), "files": ("back.pdf", edited.typeset())}


def test_the_demo_is_reviewed_by_keyboard_closed_and_exported(page, server, tmp_path):
    page.goto(server.url)
    button(page, "Try the demo").press("Enter")
    expect(page.locator("h1")).to_contain_text("changed")
    expect(page.get_by_role("table", name="Places to sign")).to_contain_text("signed")
    page.get_by_label("Show").select_option("replaced")
    page.locator("h1").click()
    press(page, "j", "c", "n", *"Bad job", "Escape")
    expect(page.locator("#position")).to_have_text("1 of 1")
    expect(page.locator(".finding.current .said")).to_contain_text("Confirmed by the reviewer")
    expect(page.locator(".finding.current del")).not_to_have_text("")
    for key, name in (("o", "Overlay"), ("b", "Blink")):
        press(page, key)
        expect(button(page, name)).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".sheet.current .straightened")).to_be_visible()
    press(page, *"+++")
    for pane in page.locator(".sheet.current .viewport").all():
        expect(pane.locator(".box.current")).to_be_in_viewport()
    button(page, "Reject").click()
    expect(page.locator("footer .problem")).to_have_text("Give your name first.")
    page.get_by_label("Your name").fill("Reviewer A")
    button(page, "Reject").click()
    assert re.search(
        r"Rejected by Reviewer A on 20\S+ \S+ UTC", text_of(downloaded(page, "PDF")[1])
    )
    redline = docx.Document(io.BytesIO(downloaded(page, "Redline")[1]))
    assert redline.element.xpath("//w:ins")
    comments = "".join(own.text for own in redline.comments)
    assert ("Rejected by Reviewer A" in comments, "Note: Bad job" in comments) == (True, True)
    (tmp_path / "report.html").write_bytes(downloaded(page, "HTML")[1])
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".decided")).to_have_text(
        [re.compile("Rejected by Reviewer A"), re.compile("Confirmed .* Note: Bad job")]
    )
    press(page, "j")
    expect(page.locator("#position")).to_contain_text("1 of")
    expect(page.locator(".box.current").first).to_be_in_viewport()


def test_a_finding_shows_its_words_and_a_name_stays_text(page, server):
    opened(page, server, server.run("compare", original=ORIGINAL, files=(NAME, EDITED[1])))
    expect(page.locator("h1")).to_have_text(f"changed {NAME}")
    expect(page.locator(".words").first.locator("dd")).to_have_text(["$3,850.00", "$8,850.00"])


def test_enter_in_a_note_starts_a_line_and_decides_nothing(page, server, check):
    press(page, "j", "n", *"one", "Enter", *"jd cd")
    settled(page)
    decisions = server.client.get(check).json()["decisions"]
    assert decisions == {"1-1-1": {"state": "open", "note": "one\njd cd"}}


def test_a_finding_that_is_out_of_sight_is_not_decided(page, server):
    two = server.run("compare", original=ORIGINAL, files=[EDITED, ("again.pdf", EDITED[1])])
    check = opened(page, server, two)
    press(page, "j", "c", "n", *"x", "Escape")
    page.get_by_label("Show").select_option("undecided")
    page.locator("#position").click()
    press(page, "d", "j")
    expect(page.locator(".finding.current")).to_have_id("finding-1-1-2")
    page.locator("h1").click()
    press(page, "c")
    page.get_by_label("Show").press_sequentially("ad")
    settled(page)
    page.get_by_role("link", name="Next document").click()
    expect(page.locator("h1")).to_contain_text("again.pdf")
    press(page, "d")
    settled(page)
    assert states(server, check) == {"1-1-1": "confirmed"}


def test_a_double_click_is_one_decision_and_undo_takes_it_back(page, server, check):
    page.get_by_label("Show").select_option("undecided")
    button(page, "Confirm").first.dblclick()
    settled(page)
    assert states(server, check) == {"1-1-1": "confirmed"}
    press(page, "c", "u")
    settled(page)
    assert states(server, check) == {}
    page.get_by_text("History").first.click()
    expect(page.locator(".history[open] p")).to_contain_text(["Confirmed by", "Reopened by"])


def test_the_place_holds_through_a_reload_back_and_a_narrow_window(page, server):
    check = opened(page, server, server.run("compare", **twenty_pages()))
    assert page.locator(".pages a").count() >= 20
    page.locator(".pages a").nth(12).click()
    press(page, "j", "j")
    place, position = page.url.partition("#")[2], page.locator("#position").inner_text()
    assert place.startswith("finding-1-1")
    for change in (
        page.reload,
        lambda: (
            page.get_by_role("link", name="Queue").click(),
            page.wait_for_url("**/"),
            page.go_back(),
        ),
        lambda: page.set_viewport_size({"width": 760, "height": 800}),
        lambda: page.set_viewport_size({"width": 420, "height": 800}),
    ):
        change()
        expect(page.locator(".sheet.current .box.current")).to_have_count(2)
        expect(page.locator("#position")).to_have_text(position)
        expect(button(page.locator(f"#{place}"), "Confirm")).to_be_in_viewport(ratio=1)
        for box in page.locator(".box.current").all():
            expect(box).to_be_in_viewport()
    press(page, "j")
    expect(page.locator("#position")).to_contain_text(f"{int(position.split()[0]) + 1} of")
    left = page.url.partition("#finding-")[2]
    page.locator("#list").evaluate("list => list.scrollTo(0, 0)")
    expect(page.locator("header.current")).to_be_visible()
    press(page, "c")
    settled(page)
    assert left not in states(server, check)


def test_the_heat_map_moves_with_its_page(page, server):
    scan = scans(LEASE_PDF)[0].copy()
    scan[2400:2500, 400:1200] = scan[560:660, 400:1200]
    opened(
        page, server, server.run("inspect", files=("pasted.jpg", saved(scan, "JPEG", quality=95)))
    )
    expect(page.locator(".heat")).to_be_visible()
    heat, own = page.locator(".viewport").all()
    for move in (
        lambda: press(page, *"+++j"),
        lambda: own.evaluate("pane => pane.scrollBy(40, -150)"),
    ):
        move()
        for _ in range(2):
            page.evaluate("new Promise(requestAnimationFrame)")
        places = [
            pane.evaluate("pane => [pane.scrollLeft, pane.scrollTop]") for pane in (heat, own)
        ]
        assert places[0] == pytest.approx(places[1], abs=2)
        assert places[0][1] > 0


def test_a_missing_page_is_a_finding(page, server):
    check = opened(
        page,
        server,
        server.run("compare", original=("long.pdf", LONG_PDF), files=pictures(LONG_PDF)[0]),
    )
    expect(page.locator("[data-kind='missing page']")).to_have_count(2)
    press(page, "k", "c")
    expect(page.locator(".sheet.current figcaption").last).to_have_text("Original, page 3")
    settled(page)
    assert states(server, check) == {"1-missing-3": "confirmed"}
    assert "lacks page 3 of the original. Confirmed" in text_of(downloaded(page, "PDF")[1])


def test_a_dismissed_finding_is_grey_in_the_pdf_and_no_change_in_the_redline(page, check):
    press(page, "j", "d")
    with pikepdf.open(io.BytesIO(downloaded(page, "PDF")[1])) as report:
        assert [len(set(own.C)) == 1 for own in report.pages[-1].Annots] == [True, False]
    redline = docx.Document(io.BytesIO(downloaded(page, "Redline")[1]))
    assert "".join(redline.element.xpath("//w:ins//w:t/text()")).strip(".") == "2037"
    assert any("$8,850.00" in own.text and "Dismissed" in own.text for own in redline.comments)


def test_an_odd_page_stands_beside_a_usual_one(page, server):
    with pikepdf.open(io.BytesIO(as_pdf([*scans(LONG_PDF), *scans(LONG_PDF)[:2]]))) as pdf:
        pdf.pages.extend(pikepdf.open(io.BytesIO(LEASE_PDF)).pages)
        pdf.save(mixed := io.BytesIO())
    opened(page, server, server.run("odd-pages", files=("contract.pdf", mixed.getvalue())))
    press(page, "k")
    captions = page.locator(".sheet.current .pane figcaption")
    expect(captions).to_have_text([re.compile("A usual page: [1-5]"), "Page 6"])
    assert page.locator(".distances li").count() == 6


def test_a_pair_opens_with_every_page_and_every_place(page, server):
    edited = contract = random_contract(rng(2), clauses=16, passages=3)
    for index in range(5):
        text = contract.clauses[index].text
        edited = edited.with_text(index, re.sub(r"(?<=[a-z])n(?=[a-z])", "u", text, count=2))
    files = [("a.pdf", contract.typeset()), ("b.pdf", as_pdf(scans(edited.typeset())))]
    answer = server.run("duplicates", files=files)
    check = opened(page, server, answer)
    expect(page.locator("h1")).to_have_text("version b.pdf")
    expect(page.locator(".pages a")).to_have_count(3)
    places = [own for sheet in answer.json()["results"][0]["pages"] for own in sheet["differences"]]
    assert len(places) > 4
    expect(page.locator("[data-kind=differs]")).to_have_count(len(places))
    press(page, "j", "d", "k")
    expect(page.locator(".finding.current img")).to_have_count(2)
    settled(page)
    assert states(server, check) == {"1": "dismissed"}
    exported = text_of(downloaded(page, re.compile("^PDF"))[1])
    assert exported.count(". Differs") == len(places)


def test_a_pair_of_tall_pages_is_exported(page, server):
    strip = scans(reworded(LEASE, "3,850", "3,650"))[0]
    files = [
        ("a.png", saved(scans(LEASE_PDF)[0][:, :900], "PNG")),
        ("b.png", saved(strip[:, :900], "PNG")),
    ]
    opened(page, server, server.run("duplicates", files=files))
    assert "a.png" in text_of(downloaded(page, re.compile("^PDF"))[1])


def test_downloads_are_named_after_the_document_and_never_alike(page, server):
    opened(
        page, server, server.run("compare", original=ORIGINAL, files=("Dvořák 合同.pdf", LEASE_PDF))
    )
    first, second = (downloaded(page, "HTML")[0] for _ in "12")
    assert re.fullmatch(r"Dvořák 合同-compare-[\w-]+\.html", first)
    assert first != second


def test_a_deleted_check_says_so_in_words(page, server, check):
    server.client.delete(check)
    expect(page.locator("#notices")).to_contain_text("It may have been deleted")
    button(page, "PDF").click()
    expect(page.locator("footer .problem")).to_contain_text("It may have been deleted")
    page.reload()
    expect(page.locator("h1")).to_have_text("There is no such check. It may have been deleted.")
