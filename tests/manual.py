"""Runs the manual's shell examples in bash, with their `scanproof` commands sent back here."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from commands import SCANPROOF, in_this_process
from serving import free_port

_PROGRAMS = {
    # Started for each command, scanproof would spend most of the test loading its networks.
    "scanproof": """
        call=$(mktemp -d "$CALLS/XXXXXX"); mkfifo "$call/status"
        printf '%s\\0' "$PWD" "$@" > "$call/words"; env -0 > "$call/environment"
        echo "$call" > "$CALLS/next"; read status < "$call/status"
        cat "$call/out"; cat "$call/err" >&2; exit "$status"
    """,
    "make": 'if [ "$1" = demo ]; then scanproof demo; fi',
    "curl": f"""
        exec {shutil.which("curl")} --silent --show-error --fail --noproxy '*' \\
            --connect-to "::127.0.0.1:$PORT" "$@"
    """,
    # They would change this machine, or need others.
    **dict.fromkeys(("pip", "dask", "chgrp"), ""),
}
# A verdict is an exit status too, so scanproof's is judged apart.
_PROLOGUE = """
    trap '[[ $BASH_COMMAND == scanproof* ]] || exit 1' ERR
    trap 'pwd > "$CALLS/folder"; echo > "$CALLS/next"' EXIT
"""


class Shell(ExitStack):
    """What `serve` and `watch` start goes on until it is closed."""

    def __init__(self):
        super().__init__()
        self._folder, self._port = (
            Path(self.enter_context(tempfile.TemporaryDirectory())),
            free_port(),
        )
        for name, script in _PROGRAMS.items():
            (self._folder / name).write_text(f"#!/bin/bash\n{script}\n")
            (self._folder / name).chmod(0o755)
        os.mkfifo(self._folder / "next")
        self._calls = self.enter_context((self._folder / "next").open("r+b", 0))

    def run(self, script):
        """Gives the folder that it ends in. Fails if a program does, or scanproof with an error."""
        path = f"{self._folder}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"PATH": path, "CALLS": str(self._folder), "PORT": self._port}
        command = ["bash", "-c", f"{_PROLOGUE}\n{script}\nexit 0"]
        with subprocess.Popen(command, env=environment, start_new_session=True) as bash:
            try:
                while call := self._calls.readline().decode().strip():
                    self._answer(Path(call))
            except BaseException:
                os.killpg(bash.pid, signal.SIGKILL)
                raise
        assert bash.returncode == 0, script
        return (self._folder / "folder").read_text().strip()

    def _answer(self, call):
        folder, *words = (call / "words").read_text().split("\0")[:-1]
        lines = (call / "environment").read_text().split("\0")[:-1]
        environment = dict(line.split("=", 1) for line in lines)
        if words[0] in ("serve", "watch"):
            done = self._started(folder, words, environment)
        else:
            # What takes hours or other machines has only its options checked.
            needs_more = words[0] in ("train", "benchmark") or "--cluster" in words
            is_trained = any(word.startswith("training-run/") for word in words)
            words += ["--help"] * (needs_more or is_trained)
            done = in_this_process(folder, *words, **environment)
        assert done.returncode != 2, f"scanproof {' '.join(words)}\n{done.stderr}"
        (call / "out").write_text(done.stdout)
        (call / "err").write_text(done.stderr)
        (call / "status").write_text(f"{done.returncode}\n")

    def _started(self, folder, words, environment):
        more = ["--port", self._port] if words[0] == "serve" else ["--settle", "0.1"]
        command = [*SCANPROOF, *words, *more, "--jobs", "1"]
        process = self.enter_context(
            subprocess.Popen(
                command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
            )
        )
        self.callback(process.terminate)
        said = process.stdout.readline()  # its address, or its first result
        return subprocess.CompletedProcess(words, 0 if said else 2, said, "")
