"""`scanproof duplicates`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.api import choices
from scanproof.cli import console, options
from scanproof.errors import ScanproofError


def duplicates(
    paths: Annotated[list[str], typer.Argument(help="Scans, photos or PDFs, or folders of them.")],
    archive: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Look for them in this archive too.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a pair.")] = False,
    report: options.Report = None,
    one_document: options.OneDocument = False,
    pages: options.Pages = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the documents that are copies, versions or parts of each other. Nothing is deleted.

    Exits with 0 if there are none, 1 if there are, and 2 if a file could not be read.
    """
    from rich.console import Console

    from scanproof.api.checker import Checker
    from scanproof.report.terminal import show_groups

    if one_document and not archive:
        raise ScanproofError("one document has nothing to repeat", "Name an --archive to look in.")
    chosen, files = choices.page_numbers(pages), list(console.files(paths, quiet, archive))
    with (
        Checker(jobs=jobs, cluster=cluster) as checker,
        console.working("Looking for duplicates", checker, files, password, quiet) as work,
    ):
        documents = console.documents(files, one_document)
        result = checker.find_duplicates(
            *documents, archive=archive, pages=chosen, report=report, **work
        )
    for message in (*result.errors, *(result.notes if as_json else ())):
        console.complain(message)
    if as_json:
        for pair in result.pairs:
            console.print_json(pair)
    else:
        show_groups(result, Console(), brief=quiet)
    raise typer.Exit(2 if result.errors else 1 if result.pairs else 0)
