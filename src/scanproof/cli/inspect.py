"""`scanproof inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.api import choices
from scanproof.cli import console, options


def inspect(
    paths: Annotated[list[str], typer.Argument(help="Scans, photos or PDFs, or folders of them.")],
    as_json: options.Json = False,
    report: options.Report = None,
    csv: Annotated[Path | None, typer.Option(help="Write a table, the most suspect first.")] = None,
    masks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a grey PNG of each page's edits.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A network from `scanproof train forgery`.")
    ] = None,
    one_document: options.OneDocument = False,
    pages: options.Pages = None,
    trust: options.Trust = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Show where a document was edited, with no original to compare it with.

    Exits with 0 for nothing-found, 1 suspect, 2 error and 3 inconclusive.
    """
    from scanproof.api.checker import Checker
    from scanproof.report.triage import urgency

    chosen, files = choices.page_numbers(pages), list(console.files(paths, quiet, masks))
    with (
        Checker(jobs=jobs, cluster=cluster) as checker,
        console.working("Inspecting pages", checker, files, password, quiet) as work,
    ):
        results = checker.inspect_each(
            console.documents(files, one_document),
            pages=chosen,
            report=report,
            csv=csv,
            masks=masks,
            model=model,
            trust=trust or (),
            **work,
        )
        ordered = results if as_json else sorted(results, key=urgency)
        raise typer.Exit(console.show_each(ordered, as_json=as_json, quiet=quiet))
