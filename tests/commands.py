"""The command line, in this process or in one of its own."""

import io
import os
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from scanproof import cli

SCANPROOF = [sys.executable, "-m", "scanproof"]


def in_this_process(folder, *args, **environment):
    out, err = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, chdir(folder):
        patch.setattr(sys, "argv", ["scanproof", *map(str, args)])
        patch.setattr(sys, "stdin", io.StringIO())
        patch.setattr(sys, "excepthook", sys.excepthook)  # Typer sets its own
        for name, value in ({"COLUMNS": "80"} | environment).items():
            patch.setenv(name, str(value))
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ending:
            cli.main()
    return subprocess.CompletedProcess(args, ending.value.code, out.getvalue(), err.getvalue())


def in_a_new_process(folder, *args, **environment):
    return subprocess.run(
        [*SCANPROOF, *args],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )


@contextmanager
def lending(workers):
    """Meanwhile every new pool uses these processes, which have loaded their networks already."""

    class Borrowed:
        def __init__(self, *_):
            self.temporary_folder = workers._processes.temporary_folder

        def schedule(self, function, args, kwargs, seconds):
            task = Path.cwd(), function, args, kwargs
            return workers._processes.schedule(_called_in, task, {}, seconds)

        def stop(self):
            """They are the lender's to stop."""

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scanproof.workers.Processes", Borrowed)
        yield


def _called_in(folder, function, args, kwargs):
    with chdir(folder):
        return function(*args, **kwargs)
