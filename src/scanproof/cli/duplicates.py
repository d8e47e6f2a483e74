"""`scanproof duplicates`."""

from typing import Annotated

import typer

from scanproof.api.options import DuplicatesOptions
from scanproof.cli import console
from scanproof.cli.jobs import Run, job
from scanproof.errors import ScanproofError


@job()
def duplicates(
    paths: Annotated[list[str], typer.Argument(help="Scans, photos or PDFs, or folders of them.")],
    run: Run[DuplicatesOptions],
) -> None:
    """Find the documents that are copies, versions or parts of each other. Nothing is deleted.

    Exits with 0 if there are none, 1 if there are, and 2 if a file could not be read.
    """
    from rich.console import Console

    from scanproof.api.checker import Checker
    from scanproof.report.terminal import show_groups

    archive = run.options.get("archive")
    if run.one_document and not archive:
        raise ScanproofError("one document has nothing to repeat", "Name an --archive to look in.")
    files = run.files(paths, archive)
    with (
        Checker(jobs=run.jobs, cluster=run.cluster) as checker,
        run.working("Looking for duplicates", checker, files),
    ):
        result = checker.find_duplicates(*run.documents(files), **run.options)
    for message in (*result.errors, *(result.notes if run.as_json else ())):
        console.complain(message)
    if run.as_json:
        for pair in result.pairs:
            console.print_json(pair)
    else:
        show_groups(result, Console(), brief=run.quiet)
    raise typer.Exit(2 if result.errors else 1 if result.pairs else 0)
