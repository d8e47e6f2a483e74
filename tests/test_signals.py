"""However a run is told to stop, no document stays in the temporary folder."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from paper import LEASE_PDF
from serving import serving
from test_born_digital import docx

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send them")

# Like the real one, it is a launcher whose child keeps copies in the temporary folder.
SOFFICE = """#!/bin/sh
for document; do :; done
sh -c 'cp "$1" "$TMPDIR/copy"; echo $$ > "$2.part"; mv "$2.part" "$2"; exec sleep 600' \\
    sh "$document" "$0.pid" &
wait
"""
SCRIPT = "import scanproof; scanproof.inspect(open('lease.docx', 'rb').read(), jobs=1)"
RUNS = {
    "command": ["-m", "scanproof", "inspect", "lease.docx", "--jobs", "1"],
    "python": ["-c", SCRIPT],
}


@pytest.fixture
def environment(tmp_path):
    (tmp_path / "temporary").mkdir()
    (tmp_path / "lease.docx").write_bytes(docx("3,850"))
    (tmp_path / "soffice").write_text(SOFFICE)
    (tmp_path / "soffice").chmod(0o755)
    return {"TMPDIR": str(tmp_path / "temporary"), "PATH": f"{tmp_path}:{os.environ['PATH']}"}


@pytest.fixture(autouse=True)
def default_signals():
    """Under nohup or in a shell's background the tests ignore some, and would pass that on."""
    numbers = signal.SIGHUP, signal.SIGINT
    ignored = [number for number in numbers if signal.getsignal(number) == signal.SIG_IGN]
    for number in ignored:
        signal.signal(number, lambda *_: None)
    yield
    for number in ignored:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def converting(folder, process):
    """Enters once the converter holds a copy of the document, and leaves once it is dead."""
    while not (folder / "soffice.pid").exists():
        assert process.poll() is None
        time.sleep(0.05)
    converter = psutil.Process(int((folder / "soffice.pid").read_text()))
    assert list(folder.glob("temporary/**/copy"))
    yield
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if converter.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.05)
        converter.kill()
        pytest.fail("the converter was left running")


@pytest.mark.sweep
@pytest.mark.parametrize("send", ["kill", "killpg"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize("way", RUNS)
def test_a_signal_leaves_nothing(tmp_path, environment, way, name, send):
    number = getattr(signal, name)
    with (
        subprocess.Popen(
            [sys.executable, *RUNS[way]],
            cwd=tmp_path,
            env=os.environ | environment,
            start_new_session=True,
        ) as process,
        converting(tmp_path, process),
    ):
        getattr(os, send)(process.pid, number)
        assert process.wait(60) in (-number, 128 + number)
    assert list((tmp_path / "temporary").iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_server_leaves_nothing(tmp_path, environment, name):
    with serving(tmp_path, **environment) as server:
        server.run("add", wait=0, files=("lease.docx", docx("3,850")))
        with converting(tmp_path, server.process):
            server.process.send_signal(getattr(signal, name))
            server.process.wait(60)
    assert list((tmp_path / "temporary").iterdir()) == []


@pytest.mark.slow
def test_a_cancelled_check_stops_its_converter(tmp_path, environment):
    with serving(tmp_path, **environment) as server:
        check = server.run("inspect", wait=0, files=("a.docx", docx("3,850"))).headers["location"]
        with converting(tmp_path, server.process):
            assert server.client.post(f"{check}/cancel").json()["state"] == "cancelled"


@pytest.mark.slow
def test_a_program_keeps_its_own_handlers_and_its_children_spare_its_files(tmp_path):
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    script = """if True:
        import os, signal, scanproof
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        with scanproof.Checker(jobs=1) as checker:
            signal.raise_signal(signal.SIGHUP)
            if not os.fork():
                signal.raise_signal(signal.SIGTERM)
            os.wait()
            print(len(os.listdir("temporary")), checker.inspect("lease.pdf").error)
        print(signal.getsignal(signal.SIGTERM).name, signal.getsignal(signal.SIGHUP).name)
    """
    (tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert output.split() == [b"1", b"None", b"SIG_DFL", b"SIG_IGN"]
