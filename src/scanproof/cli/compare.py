"""`scanproof compare`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.api import choices
from scanproof.cli import console, options


def compare(
    original: Annotated[str, typer.Argument(help="The document that was sent out.")],
    scans: Annotated[list[str], typer.Argument(help="What came back: files, or folders of them.")],
    as_json: options.Json = False,
    report: options.Report = None,
    one_document: options.OneDocument = False,
    pages: options.Pages = None,
    ignore: options.Ignore = None,
    require_signatures: options.RequireSignatures = False,
    trust: options.Trust = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Show every character in which a scan differs from its original.

    Exits with 0 for match, 1 changed or unsigned, 2 error, 3 inconclusive and 4 marked.
    """
    from scanproof.cluster import workers_at
    from scanproof.comparison import tasks

    chosen, files = choices.page_numbers(pages), list(console.files(scans, quiet, Path(original)))
    with workers_at(cluster, jobs) as workers:
        for _ in range(workers.jobs):
            workers.submit(tasks.load)
        from scanproof.api.checker import Checker

        regions, checker = [choices.region(text) for text in ignore or ()], Checker(workers=workers)
        with console.working(
            "Comparing pages", checker, [original, *files], password, quiet
        ) as work:
            results = checker.compare_each(
                original,
                console.documents(files, one_document),
                pages=chosen,
                ignore=regions,
                require_signatures=require_signatures,
                trust=trust or (),
                report=report,
                **work,
            )
            raise typer.Exit(console.show_each(results, as_json=as_json, quiet=quiet))
