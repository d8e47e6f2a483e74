"""`scanproof add`, `verify` and `archive`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanproof.api.options import (
    JobOptions,
    VerifyOptions,
)
from scanproof.cli import console, options
from scanproof.cli.jobs import Run, job
from scanproof.wording import counted

if TYPE_CHECKING:
    from scanproof.api.archive import Archive
    from scanproof.results import ArchiveCheck

app = typer.Typer(no_args_is_help=True, help="List, withdraw, remove and check stored originals.")
Names = Annotated[
    list[str], typer.Argument(help="The path that it was added under, or the start of its SHA-256.")
]


@job()
def add(
    paths: Annotated[list[str], typer.Argument(help="Originals: files, or folders of them.")],
    run: Run[JobOptions],
    folder: options.ArchiveFolder = None,
) -> None:
    """Store originals in an archive. What it has is skipped, so a second run resumes the first."""
    from scanproof.results import Outcome

    counts: Counter[Outcome] = Counter()
    pages = 0
    with _opened(folder, run.jobs, run.cluster) as archive:
        files = run.files(paths, archive)
        with run.working("Adding documents", archive, files):
            bar = run.options.pop("progress")  # it counts documents here, and not pages
            for done, addition in enumerate(archive.add_each(files, **run.options), 1):
                counts[addition.outcome] += 1
                if addition.original and addition.outcome is Outcome.ADDED:
                    pages += addition.original.pages
                for message in filter(None, [addition.error, *addition.notes]):
                    console.complain(message)
                if run.as_json:
                    console.print_json(addition)
                if bar:
                    bar("", done, len(files))
    if not run.as_json:
        _say(
            f"Added {counted(counts[Outcome.ADDED], 'document')} ({counted(pages, 'page')}) to "
            f"{archive.folder}; {counts[Outcome.PRESENT]} there already, "
            f"{counts[Outcome.ERROR]} failed."
        )
    raise typer.Exit(2 if counts[Outcome.ERROR] else 0)


@job()
def verify(
    scans: Annotated[list[str], typer.Argument(help="Scans or photos: files, or folders of them.")],
    run: Run[VerifyOptions],
    folder: options.ArchiveFolder = None,
) -> None:
    """Find a scan's original in the archive, and show how they differ.

    Exits with 0 for match, 1 changed, superseded or unsigned, 2 error, 3 inconclusive or unknown,
    and 4 marked.
    """
    with _opened(folder, run.jobs, run.cluster) as archive:
        files = run.files(scans, archive)
        with run.working("Verifying pages", archive, files):
            run.show(archive.verify_each(run.documents(files), **run.options))


@app.command("list")
def list_(folder: options.ArchiveFolder = None, as_json: options.Json = False) -> None:
    """Show every original: the start of its SHA-256, when it was added, its pages and its name."""
    with _opened(folder) as archive:
        for record in archive.documents():
            if as_json:
                console.print_json(record)
                continue
            state = f"  (withdrawn {record.withdrawn:%Y-%m-%d})" if record.withdrawn else ""
            facts = f"{record.sha256[:12]}  {record.added:%Y-%m-%d}  {record.pages:4} p."
            _say(f"{facts}  {record.file}{state}")


@app.command()
def withdraw(
    names: Names,
    folder: options.ArchiveFolder = None,
    undo: Annotated[bool, typer.Option("--undo", help="Make it current again.")] = False,
) -> None:
    """Mark an old draft. A scan of it is then `superseded`."""
    with _opened(folder) as archive:
        for name in names:
            record = archive.reinstate(name) if undo else archive.withdraw(name)
            _say(f"{'Reinstated' if undo else 'Withdrew'} {record.file} ({record.sha256[:12]}).")


@app.command()
def remove(names: Names, folder: options.ArchiveFolder = None) -> None:
    """Delete an original and its stored copy from the archive."""
    with _opened(folder) as archive:
        for name in names:
            record = archive.remove(name)
            _say(f"Removed {record.file} ({record.sha256[:12]}).")


@app.command()
def check(
    names: Annotated[list[str] | None, typer.Argument(help="Only these originals.")] = None,
    folder: options.ArchiveFolder = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Check the stored originals against their hashes, and the index. Exits with 1 on a problem."""
    with _opened(folder) as archive, console.progress_bar("Checking", shown=not quiet) as progress:
        result = archive.check(*names or (), progress=progress)
    _show_check(result, as_json)


@app.command()
@job(without=["cluster"])
def rebuild(run: Run[JobOptions], folder: options.ArchiveFolder = None) -> None:
    """Make the index again from the stored originals."""
    with _opened(folder, run.jobs) as archive, run.working("Indexing", archive, []):
        result = archive.rebuild(**run.options)
    _show_check(result, run.as_json)


def _opened(folder: Path | None, jobs: int | None = None, cluster: str | None = None) -> Archive:
    from scanproof.api.archive import Archive

    return Archive(folder, jobs=jobs, cluster=cluster)


def _show_check(result: ArchiveCheck, as_json: bool) -> None:
    if as_json:
        console.print_json(result)
    else:
        for line in (*result.problems, *result.notes):
            _say(line)
        counts = (result.documents, "document"), (result.pages, "page")
        _say(
            ", ".join(counted(*count) for count in (*counts, (len(result.problems), "problem")))
            + "."
        )
    raise typer.Exit(1 if result.problems else 0)


def _say(line: str) -> None:
    from scanproof.report.terminal import inert

    print(inert(line))
