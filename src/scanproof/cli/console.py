"""Printing results and errors, and showing progress."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import BaseModel

    from scanproof.workers import Progress


def print_json(result: BaseModel) -> None:
    print(json.dumps(result.model_dump(mode="json")), flush=True)


def complain(message: str) -> None:
    from scanproof.report.terminal import inert

    print(f"scanproof: {inert(message)}", file=sys.stderr)


@contextmanager
def progress_bar(doing: str, *, shown: bool) -> Iterator[Progress | None]:
    if not shown or not sys.stderr.isatty():
        yield None
        return
    import rich.progress
    from rich.console import Console

    from scanproof.workers import summed

    console = Console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield summed(lambda done, total: bar.update(task, completed=done, total=total))
