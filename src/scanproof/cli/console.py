"""What commands share: finding the files, asking, showing progress, and printing results."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from scanproof.documents.formats import documents_in
from scanproof.errors import ScanproofError
from scanproof.verdicts import exit_code

if TYPE_CHECKING:
    from pydantic import BaseModel

    from scanproof.api.batches import Pool, Scan
    from scanproof.results import DocumentResult
    from scanproof.workers import Progress


def print_json(result: "BaseModel") -> None:
    print(json.dumps(result.model_dump(mode="json")), flush=True)


def show_each(results: Iterable["DocumentResult"], *, as_json: bool, quiet: bool) -> int:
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


def documents(paths: list[str], joined: bool) -> list["Scan"]:
    return [[*paths]] if joined else [*paths]


def complain(message: str) -> None:
    from scanproof.report.terminal import inert

    print(f"scanproof: {inert(message)}", file=sys.stderr)


def files(paths: list[str], quiet: bool, leave_out: Path | None = None) -> Iterator[str]:
    for path in paths:
        if not Path(path).is_dir():
            yield path
            continue
        documents, strays = documents_in(Path(path), leave_out)
        if not documents:
            raise ScanproofError(f"the folder {path} holds no documents", "Check the path.")
        if strays and not quiet:
            complain(f"skipped {strays} other file{'s' * (strays > 1)} in {path}")
        yield from map(str, documents)


def asked_for_password(pool: "Pool", paths: list[str]) -> str | None:
    if not sys.stdin.isatty() or not (locked := pool.first_locked(paths)):
        return None
    try:
        return str(typer.prompt(f"Password for {locked!r}", hide_input=True, err=True))
    except typer.Abort:  # Typer would exit with 1, which means `changed`
        raise typer.Exit(130) from None


@contextmanager
def progress_bar(doing: str, *, shown: bool) -> Iterator["Progress | None"]:
    if not shown or not sys.stderr.isatty():
        yield None
        return
    import rich.progress
    from rich.console import Console

    counts: dict[str, tuple[int, int]] = {}
    console = Console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(doing, total=None)

        def advance(name: str, done: int, total: int) -> None:
            counts[name] = done, total
            done, total = map(sum, zip(*list(counts.values()), strict=True))
            bar.update(task, completed=done, total=total)

        yield advance
