"""What Firefox does in its own way: dropped folders, and forms after Back."""

import shutil
from contextlib import suppress

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import TimeoutException
from marionette_driver.marionette import Marionette
from paper import LONG_PDF
from serving import free_port

FIREFOX = shutil.which("firefox-esr")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")]
# The browser's own side of a drop from the desktop, which no script in a page can make.
OFFER = """
const file = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
file.initWithPath(arguments[0]);
const transfer = new DataTransfer();
transfer.mozSetDataAt("application/x-moz-file", file, 0);
const messages = gBrowser.selectedBrowser.messageManager;
const keep = "(m) => (content.wrappedJSObject.folder = Cu.cloneInto(m.data, content))";
messages.loadFrameScript(`data:,addMessageListener("offer", ${keep})`, false);
messages.sendAsyncMessage("offer", transfer.files[0]);
"""
DROP = """
const dataTransfer = new DataTransfer();
dataTransfer.items.add(window.folder);
const event = new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer });
document.getElementById("documents").dispatchEvent(event);
"""


@pytest.fixture
def firefox(server, tmp_path, monkeypatch):
    # A real drop gives the page's process the right to read the folder. This one does not.
    monkeypatch.setenv("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1")
    monkeypatch.setenv("MOZ_DISABLE_CONTENT_SANDBOX", "1")
    driver = Marionette(
        bin=FIREFOX,
        port=int(free_port()),
        headless=True,
        gecko_log=str(tmp_path / "log"),
        prefs={
            "dom.filesystem.pathcheck.disabled": True,
            "security.allow_unsafe_parent_loads": True,
            "security.allow_parent_unrestricted_js_loads": True,
        },
    )
    try:
        driver.start_session()
        driver.navigate(f"{server.url}/new")
        yield driver
    finally:
        driver.cleanup()
        driver.instance.profile.cleanup()


def texts(firefox, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(own => own.textContent)"
    return firefox.execute_script(script, [selector])


def shows(firefox, selector, expected):
    with suppress(TimeoutException):
        Wait(firefox, 60).until(lambda _: texts(firefox, selector) == expected)
    assert texts(firefox, selector) == expected


def test_a_folder_is_dropped_and_the_form_is_right_after_back(firefox, tmp_path):
    (tmp_path / "box/inner").mkdir(parents=True)
    (tmp_path / "box/inner/long.pdf").write_bytes(LONG_PDF)
    (tmp_path / "box/Thumbs.db").write_bytes(b"x")
    with firefox.using_context("chrome"):
        firefox.execute_script(OFFER, [str(tmp_path / "box")])
    Wait(firefox, 60).until(
        lambda _: firefox.execute_script("return !!window.folder", sandbox=None)
    )
    firefox.execute_script(DROP, sandbox=None)
    shows(firefox, "#documents li", ["box/inner/long.pdfRemove"])
    firefox.find_element(By.CSS_SELECTOR, "[value=inspect]").click()
    firefox.find_element(By.NAME, "pages").send_keys("2")
    firefox.find_element(By.ID, "start").click()
    shows(firefox, "h1 .verdict", ["nothing-found (partial)"])
    firefox.go_back()
    shows(firefox, "#summary", ["Only pages 2 will be checked"])
    assert firefox.find_element(By.NAME, "pages").get_property("value") == "2"
    assert firefox.find_element(By.CSS_SELECTOR, "[value=inspect]").is_selected()
    assert texts(firefox, "#documents li") == []
