"""Starting checks in Chromium."""

import io
import re
import zipfile
from email.message import EmailMessage

import pytest
from browsing import EDITED, ORIGINAL, button, choose, drop, locked, many_pages, pictures
from paper import LEASE_PDF, LONG_PDF
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def page(page, server):
    page.goto(f"{server.url}/new")
    return page


def names(page, zone="documents"):
    return page.locator(f"#{zone} li bdi")


def start(page):
    button(page, "Start").click()
    return page.locator("header h1")


def test_files_folders_zips_and_mails_add_up_and_can_be_removed(page, tmp_path):
    (tmp_path / "box/inner").mkdir(parents=True)
    mail = EmailMessage()
    mail["From"] = "sender@example.com"
    mail.add_attachment(LEASE_PDF, "application", "pdf", filename="mailed.pdf")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("zipped.pdf", LEASE_PDF)
    files = {
        "one.pdf": LEASE_PDF,
        "two.pdf": EDITED[1],
        "m.eml": bytes(mail),
        "box/z.zip": packed.getvalue(),
    }
    files |= {"box/Thumbs.db": b"x", **{f"box/inner/{n}.pdf": LEASE_PDF for n in range(1, 104)}}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    drop(page, "reference", tmp_path / "one.pdf")
    drop(page, "documents", tmp_path / "box")
    expect(page.locator("#documents [role=status]")).to_contain_text("1 file")
    expect(names(page).last).to_have_text("box/z.zip/zipped.pdf")
    expect(names(page)).to_have_count(104)
    expect(names(page).nth(9)).to_have_text("box/inner/10.pdf")
    button(page, "Remove all").click()
    for name in ("one.pdf", "two.pdf", "m.eml"):
        drop(page, "documents", tmp_path / name)
    expect(names(page)).to_have_text(["one.pdf", "two.pdf", "m.eml/mailed.pdf"])
    button(page.locator("#documents"), "Remove one.pdf").click()
    page.reload()
    expect(start(page)).to_have_text("changed two.pdf")
    expect(page.locator(".index li")).to_have_text(["changed two.pdf", "match m.eml/mailed.pdf"])


def test_each_locked_file_asks_for_its_own_password(page):
    choose(page, "reference", ("a.pdf", locked(LEASE_PDF, "first")))
    choose(page, "documents", ("b.pdf", locked(EDITED[1], "second")))
    start(page)
    expect(page.locator("#start ~ .problem")).to_have_text(
        "Give the password of a.pdf, or remove it."
    )
    for name, password in (("a.pdf", "second"), ("a.pdf", "first"), ("b.pdf", "second")):
        page.get_by_label(f"Password of {name}").fill(password)
        page.keyboard.press("Enter")
        refusal = page.get_by_text("It does not open with that password.")
        expect(refusal).to_have_count(int((name, password) == ("a.pdf", "second")))
    expect(page.get_by_text("It needs a password.")).to_have_count(0)
    expect(start(page)).to_have_text("changed b.pdf")
    expect(page.locator(".viewport")).to_have_count(2)


def test_it_asks_whether_pictures_are_one_document_and_takes_them_as_an_original(page):
    choose(page, "reference", *pictures(LONG_PDF))
    choose(page, "documents", *pictures(LONG_PDF)[::-1])
    expect(page.get_by_text("Are the 3 pictures the pages of one document?")).to_be_visible()
    start(page)
    expect(page.locator("#start ~ .problem")).to_contain_text("Say whether")
    page.get_by_label("Yes, in the order").check()
    expect(start(page)).to_have_text("match page 1.jpg")
    expect(page.locator(".pages a")).to_have_text(["1", "2", "3"])


def test_messages_name_the_app_s_controls_and_no_commands(page, server):
    page.get_by_text("Verify", exact=True).click()
    choose(page, "documents", ORIGINAL)
    start(page)
    expect(page.locator(".statements")).to_contain_text("Choose “Add to archive”")
    secret = "secret.pdf", locked(LEASE_PDF, "x")
    server.run("compare", original=("long.pdf", LONG_PDF), files=[*pictures(LONG_PDF), secret])
    page.goto(server.url)
    expect(page.locator("#rows")).to_contain_text("which asks for the password")
    page.get_by_role("link", name="page 2.jpg", exact=True).click()
    expect(page.locator(".statements")).to_contain_text("as pages of one document")
    expect(page.locator("main")).not_to_contain_text("--")


def test_options_stay_in_sight_after_back_and_the_queue_says_partial(page, server):
    altered = "altered.pdf", LONG_PDF
    page.get_by_label("Only these pages").fill("1")
    for _ in range(2):
        choose(page, "reference", ("long.pdf", LONG_PDF))
        choose(page, "documents", altered)
        expect(page.locator("#summary")).to_contain_text("Only pages 1 will be checked")
        expect(start(page)).to_have_text("match (partial) altered.pdf")
        page.go_back()
        expect(page.get_by_label("Only these pages")).to_have_value("1")
        expect(names(page)).to_have_count(0)
    page.goto(f"{server.url}/?search=altered")
    expect(page.locator(".verdict.inconclusive")).to_have_text(["match (partial)"] * 2)


def test_a_wrong_option_is_said_at_the_button_and_keeps_the_files(page):
    page.get_by_text("Inspect", exact=True).click()
    choose(page, "documents", ORIGINAL)
    page.get_by_label("Only these pages").fill("first")
    start(page)
    expect(page.locator("#start ~ .problem")).to_contain_text("is not a list of pages")
    page.get_by_label("Only these pages").fill("")
    expect(start(page)).to_have_text("nothing-found lease.pdf")


def test_a_check_that_ends_leaves_the_next_one_s_files_alone(page, server):
    page.get_by_text("Inspect", exact=True).click()
    choose(page, "documents", many_pages(200))
    start(page)
    expect(page.locator("#rows")).to_contain_text("of 200 pages")
    check = page.url.replace("/checks", "/api/checks")
    page.get_by_role("link", name="New check").click()
    choose(page, "documents", ORIGINAL)
    server.client.post(f"{check}/cancel")
    page.wait_for_timeout(2500)
    expect(names(page)).to_have_text(["lease.pdf"])


def test_ages_are_learnt_and_estimated(page, dated):
    page.get_by_text("Learn ages", exact=True).click()
    drop(page, "reference", dated)
    drop(page, "documents", *dated.parent.glob("*.img"))
    expect(start(page)).to_contain_text("10 pages")
    expect(page.get_by_role("link", name="Download the model")).to_be_visible()
    page.go_back()
    page.get_by_text("Estimate age", exact=True).click()
    page.get_by_label("A model that was learnt here").select_option(index=1)
    expect(names(page, "reference")).to_have_count(1)
    drop(page, "documents", dated.with_name("0.img"))
    start(page)
    expect(page.locator(".statements")).to_contain_text(re.compile(r"Page 1: about 19[012]"))


def test_a_scan_is_deciphered(page):
    page.get_by_text("Decipher", exact=True).click()
    page.get_by_label("Language").select_option("English")
    choose(page, "documents", *pictures(LEASE_PDF))
    start(page)
    expect(page.locator(".text")).to_contain_text("tenant")
    expect(page.locator(".viewport img")).to_be_visible()
