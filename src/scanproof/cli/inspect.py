"""`scanproof inspect`."""

from typing import Annotated

import typer

from scanproof.api.options import TriageOptions
from scanproof.cli.jobs import Run, job


@job()
def inspect(
    paths: Annotated[list[str], typer.Argument(help="Scans, photos or PDFs, or folders of them.")],
    run: Run[TriageOptions],
) -> None:
    """Show where a document was edited, with no original to compare it with.

    Exits with 0 for nothing-found, 1 suspect, 2 error and 3 inconclusive.
    """
    from scanproof.api.checker import Checker
    from scanproof.report.triage import urgency

    files = run.files(paths, run.options.get("masks"))
    with (
        Checker(jobs=run.jobs, cluster=run.cluster) as checker,
        run.working("Inspecting pages", checker, files),
    ):
        results = checker.inspect_each(run.documents(files), **run.options)
        run.show(results if run.as_json else sorted(results, key=urgency))
