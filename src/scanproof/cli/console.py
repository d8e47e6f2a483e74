"""What commands share: finding the files, asking, showing progress, and printing results."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import typer

from scanproof.documents.formats import documents_in
from scanproof.errors import ScanproofError
from scanproof.verdicts import exit_code
from scanproof.wording import counted

if TYPE_CHECKING:
    from pydantic import BaseModel

    from scanproof.api.batches import Pool, Scan
    from scanproof.results import DocumentResult
    from scanproof.workers import Progress


def print_json(result: BaseModel) -> None:
    print(json.dumps(result.model_dump(mode="json")), flush=True)


def show_each(results: Iterable[DocumentResult], *, as_json: bool, quiet: bool) -> int:
    """Returns the exit code."""
    from rich.console import Console

    from scanproof.report import terminal

    verdicts, errors = [], set()
    for result in results:
        verdicts.append(result.verdict)
        if result.error and result.error not in errors:
            errors.add(result.error)
            complain(result.error)
        if as_json:
            print_json(result)
        else:
            terminal.show(result, Console(), brief=quiet)
    return exit_code(verdicts)


def documents(paths: list[str], joined: bool) -> list[Scan]:
    return [[*paths]] if joined else [*paths]


def complain(message: str) -> None:
    from scanproof.report.terminal import inert

    print(f"scanproof: {inert(message)}", file=sys.stderr)


def files(paths: list[str], quiet: bool, leave_out: Path | None = None) -> Iterator[str]:
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            yield path
            continue
        documents, strays = documents_in(Path(path), leave_out)
        if not documents:
            raise ScanproofError(f"the folder {path} holds no documents", "Check the path.")
        if strays and not quiet:
            complain(f"skipped {counted(strays, 'other file')} in {path}")
        yield from map(str, documents)


class Work(TypedDict):
    password: str | None
    progress: Progress | None


@contextmanager
def working(
    doing: str, pool: Pool, paths: list[str], password: str | None, quiet: bool
) -> Iterator[Work]:
    """Asks for a password if a file needs one, and then shows progress."""
    password = password or _asked_for_password(pool, paths)
    with progress_bar(doing, shown=not quiet) as progress:
        yield {"password": password, "progress": progress}


def _asked_for_password(pool: Pool, paths: list[str]) -> str | None:
    if not sys.stdin.isatty() or not (locked := pool.first_locked(paths)):
        return None
    try:
        return str(typer.prompt(f"Password for {locked!r}", hide_input=True, err=True))
    except typer.Abort:  # Typer would exit with 1, which means `changed`
        raise typer.Exit(130) from None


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
