"""No note or decision is lost to a reload, a second tab or a server that goes away."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from browsing import EDITED, ORIGINAL, button, locked, opened, press, profile
from paper import LEASE_PDF, rng
from playwright.sync_api import expect
from serving import free_port, serving

pytestmark = pytest.mark.slow


class Restartable(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.port = folder, free_port()

    def start(self):
        self.server = self.enter_context(serving(self.folder, "--port", self.port))
        return self.server

    def kill(self):
        self.server.process.kill()
        self.close()


@pytest.fixture
def site(tmp_path):
    with Restartable(tmp_path) as own:
        yield own


def note(page, number=0):
    return page.get_by_label("Note").nth(number)


def saved(*pages):
    for page in pages:
        expect(page.locator(".said", has_text="Sav").filter(has_not_text="Saved")).to_have_count(0)
        expect(page.locator(".unsaved")).to_have_count(0)


def test_a_note_outlasts_a_reload_with_the_caret_in_it(page, server):
    check = opened(page, server, server.run("compare", original=ORIGINAL, files=EDITED))
    press(page, "j", "n", *"Call them")
    page.reload()
    expect(note(page)).to_have_value("Call them")
    button(page, "Confirm").first.click()
    saved(page)
    decisions = server.client.get(check).json()["decisions"]
    assert decisions == {"1-1-1": {"state": "confirmed", "note": "Call them"}}


def test_a_second_reviewer_overwrites_nothing_unseen(page, browser, server):
    answer = server.run("compare", original=ORIGINAL, files=EDITED)
    check = opened(page, server, answer)
    with profile(browser) as other:
        opened(second := other.new_page(), server, answer)
        second.route("**/changes*", lambda route: route.abort())
        press(page, "j", "c", "n", *"first")
        saved(page)
        press(second, "j", "d", "n", *"second", "Escape", "j", "d")
        second.unroute_all()
        expect(second.locator(".conflict")).to_contain_text(["“confirmed”", "“first”"])
        assert server.client.get(check).json()["decisions"]["1-1-1"]["note"] == "first"
        button(second, "Keep both").click()
        button(second, "Keep theirs").first.click()
        saved(second)
    expect(note(page)).to_have_value("first\nsecond")
    decisions = server.client.get(check).json()["decisions"]
    assert [own["state"] for own in decisions.values()] == ["confirmed", "dismissed"]


def test_work_without_the_server_looks_unsaved_and_is_saved_when_it_is_back(page, site):
    check = opened(page, site.start(), site.server.run("compare", original=ORIGINAL, files=EDITED))
    site.kill()
    press(page, "j", "c", "n", *"offline")
    expect(page.locator(".finding.current .said")).to_have_text("Not saved yet")
    expect(page.locator("#notices")).to_contain_text("does not answer")
    page.goto("about:blank")
    page.goto(site.start().url)
    expect(page.locator("#rows")).to_contain_text("1 of 2 findings decided")
    expect(page.locator("#notices")).to_be_empty()
    assert site.server.client.get(check).json()["decisions"]["1-1-1"]["note"] == "offline"
    site.kill()
    expect(page.locator("#notices")).to_contain_text("does not answer")
    site.start().run("compare", original=ORIGINAL, files=ORIGINAL)
    expect(page.locator("#rows > li")).to_have_count(2)
    expect(page.locator("#notices")).to_be_empty()


def test_two_tabs_reloads_and_restarts_lose_nothing(page, site):
    answer = site.start().run("compare", original=ORIGINAL, files=EDITED)
    tabs, random = [page, page.context.new_page()], rng(20)
    check, *_ = (opened(tab, site.server, answer) for tab in tabs)
    typed, acknowledged, is_up = {0: [], 1: []}, [], True
    for step in range(60):
        tab, number, action = tabs[random.integers(2)], random.integers(2), random.random()
        finding = tab.locator(".finding").nth(number)
        if step % 20 in (10, 16):
            site.kill() if is_up else site.start()
            is_up = not is_up
        elif action < 0.45:
            note(tab, number).press("Control+End")
            tab.keyboard.insert_text(word := f" w{step};")
            typed[number].append(word)
        elif action < 0.75:
            button(finding, state := random.choice(["Confirm", "Dismiss"])).click()
            said = finding.locator(".said")
            expect(said).not_to_have_text("Saving…")
            if said.inner_text().startswith(state):
                acknowledged.append((f"1-1-{number + 1}", f"{state.lower()}ed"))
        elif is_up:
            tab.reload()
    for tab in tabs * 2:
        expect(tab.locator("#notices", has_text="does not answer")).to_have_count(0)
        while tab.locator(".said", has_text="Saving…").or_(tab.locator(".unsaved")).count():
            for conflict in tab.locator(".conflict").all()[:1]:
                conflict.get_by_role("button").first.dispatch_event("click")  # both notes; my state
            tab.wait_for_timeout(100)
    stored = site.server.client.get(check).json()
    for number, words in typed.items():
        kept = stored["decisions"][f"1-1-{number + 1}"]["note"]
        assert [word for word in words if word not in kept] == []
        expect(note(tabs[0], number)).to_have_value(kept)
    assert acknowledged
    assert set(acknowledged) <= {(own["target"], own["value"]) for own in stored["changes"]}


def test_after_a_restart_only_the_files_that_need_a_password_ask_for_it(page, site):
    server, password = site.start(), {"password": "sesame"}
    plain = server.run("compare", data=password, original=ORIGINAL, files=EDITED)
    secret = "secret.pdf", locked(LEASE_PDF, "sesame")
    encrypted = server.run("compare", data=password, original=ORIGINAL, files=secret)
    site.kill()
    stored = site.folder / "checks" / plain.json()["id"] / "check.json"
    stored.write_text(
        json.dumps(json.loads(stored.read_bytes()) | {"needs_password": True})
    )  # as 0.1 did
    opened(page, site.start(), plain)
    expect(page.locator(".viewport")).to_have_count(2)
    opened(page, site.server, encrypted)
    expect(page.get_by_role("dialog")).to_contain_text("secret.pdf needs its password")
    page.get_by_label("Password").fill("wrong")
    press(page, "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("No file of this check opens")
    page.get_by_label("Password").fill("sesame")
    press(page, "Enter")
    expect(page.locator(".viewport")).to_have_count(2)


def test_released_checks_open_with_their_notes_and_take_more(page, site):
    shutil.unpack_archive(Path(__file__).parent / "released/0.1.0.tar.xz", site.folder)
    server, notes = site.start(), 0
    for path in site.folder.glob("json/check-*.json"):
        old = json.loads(path.read_bytes())
        page.goto(f"{server.url}/checks/{old['id']}")
        expect(page.locator("h1 .verdict")).not_to_have_text("damaged")
        for key, decision in old["decisions"].items():
            finding = page.locator(f"#finding-{key}")
            expect(note(finding)).to_have_value(decision["note"])
            expect(finding).to_have_attribute("data-state", decision["state"])
            button(finding, "Undo").click()
            saved(page)
            now = server.client.get(f"/api/checks/{old['id']}").json()["decisions"][key]
            assert now == {"state": "open", "note": decision["note"]}
            notes += 1
    assert notes >= 3
