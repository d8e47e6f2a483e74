"""`scanproof compare`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanproof.cli import options
from scanproof.documents.formats import documents_in
from scanproof.errors import ScanproofError
from scanproof.verdicts import exit_code

if TYPE_CHECKING:
    from scanproof.api import Checker, Progress
    from scanproof.documents.source import Input


def compare(
    original: Annotated[str, typer.Argument(help="The document that was sent out.")],
    scans: Annotated[list[str], typer.Argument(help="What came back: files, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a document.")] = False,
    report: Annotated[Path | None, typer.Option(help="Write an .html or .pdf report.")] = None,
    one_document: Annotated[
        bool, typer.Option("--one-document", help="The scans are the pages of one document.")
    ] = False,
    pages: Annotated[
        str | None, typer.Option(help="Check only these pages of the scan, as in 1,3-5.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[PAGE:]L,T,R,B",
            help="A region of the original that may differ, in fractions of the page. Repeatable.",
        ),
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="SCANPROOF_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; by default one a core.")
    ] = None,
    quiet: Annotated[
        bool, typer.Option("--quiet", help="No progress, and only the verdict of each document.")
    ] = False,
) -> None:
    """Show every character in which a scan differs from its original.

    Exits with 0 for match, 1 changed, 2 error, 3 inconclusive and 4 marked.
    """
    from scanproof.comparison import tasks
    from scanproof.workers import Workers

    chosen = None if pages is None else options.page_numbers(pages)
    files = list(_files(scans, original, quiet))
    documents: list[Input | list[Input]] = [[*files]] if one_document else [*files]
    with Workers(jobs) as workers:
        for _ in range(workers.jobs):
            workers.submit(tasks.load)
        from rich.console import Console

        from scanproof.api import Checker
        from scanproof.report import terminal

        regions = [options.region(text) for text in ignore or ()]
        checker, verdicts, errors = Checker(workers=workers), [], set()
        password = password or _asked_for_password(checker, [original, *files])
        with _progress_bar(shown=not quiet) as progress:
            for result in checker.compare_each(
                original,
                documents,
                pages=chosen,
                ignore=regions,
                password=password,
                report=report,
                progress=progress,
            ):
                verdicts.append(result.verdict)
                if result.error and result.error not in errors:
                    errors.add(result.error)
                    complain(result.error)
                if as_json:
                    print(json.dumps(result.model_dump(mode="json")), flush=True)
                else:
                    terminal.show(result, Console(), brief=quiet)
    raise typer.Exit(exit_code(verdicts))


def complain(message: str) -> None:
    from scanproof.report.terminal import inert

    print(f"scanproof: {inert(message)}", file=sys.stderr)


def _files(paths: list[str], original: str, quiet: bool) -> Iterator[str]:
    for path in paths:
        if not Path(path).is_dir():
            yield path
            continue
        documents, strays = documents_in(Path(path))
        documents = [
            document for document in documents if document.resolve() != Path(original).resolve()
        ]
        if not documents:
            raise ScanproofError(f"the folder {path} holds no scans", "Check the path.")
        if strays and not quiet:
            complain(f"skipped {strays} other file{'s' * (strays > 1)} in {path}")
        yield from map(str, documents)


def _asked_for_password(checker: "Checker", files: list[str]) -> str | None:
    if not sys.stdin.isatty() or not (locked := checker.first_locked(files)):
        return None
    try:
        return str(typer.prompt(f"Password for {locked!r}", hide_input=True, err=True))
    except typer.Abort:  # Typer would exit with 1, which means `changed`
        raise typer.Exit(130) from None


@contextmanager
def _progress_bar(*, shown: bool) -> Iterator["Progress | None"]:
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
        task = bar.add_task("Comparing pages", total=None)

        def advance(name: str, done: int, total: int) -> None:
            counts[name] = done, total
            done, total = map(sum, zip(*list(counts.values()), strict=True))
            bar.update(task, completed=done, total=total)

        yield advance
