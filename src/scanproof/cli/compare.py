"""`scanproof compare`."""

from typing import Annotated

import typer

from scanproof.api.options import CompareOptions
from scanproof.cli.jobs import Run, job


@job()
def compare(
    original: Annotated[str, typer.Argument(help="The document that was sent out.")],
    scans: Annotated[list[str], typer.Argument(help="What came back: files, or folders of them.")],
    run: Run[CompareOptions],
) -> None:
    """Show every character in which a scan differs from its original.

    Exits with 0 for match, 1 changed or unsigned, 2 error, 3 inconclusive and 4 marked.
    """
    from scanproof.cluster import workers_at
    from scanproof.comparison import tasks

    files = run.files(scans, original)
    with workers_at(run.cluster, run.jobs) as workers:
        for _ in range(workers.jobs):
            workers.submit(tasks.load)
        from scanproof.api.checker import Checker

        checker, documents = Checker(workers=workers), run.documents(files)
        with run.working("Comparing pages", checker, [original, *files]):
            run.show(checker.compare_each(original, documents, **run.options))
