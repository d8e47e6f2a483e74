"""`scanproof decipher`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scanproof.api.options import (
    DecipherOptions,
)
from scanproof.cli import console
from scanproof.cli.jobs import Run, job
from scanproof.verdicts import Verdict, exit_code
from scanproof.wording import page_list

if TYPE_CHECKING:
    from scanproof.results import Deciphered


@job(without=["cluster"])
def decipher(
    paths: Annotated[list[str], typer.Argument(help="Scans of prose, or folders of them.")],
    run: Run[DecipherOptions],
) -> None:
    """Print a scan's text, worked out from how its symbols repeat, with no OCR.

    Exits with 2 on an error, and 3 if a page with print could not be read or no page has any.
    """
    from scanproof.api.checker import Checker

    files = run.files(paths)
    documents, verdicts = run.documents(files), []
    with Checker(jobs=run.jobs) as checker, run.working("Deciphering pages", checker, files):
        for result in checker.decipher_each(documents, **run.options):
            _show(result, as_json=run.as_json, with_name=len(documents) > 1)
            verdicts.append(result.verdict)
    raise typer.Exit(exit_code(verdicts))


def _show(result: Deciphered, *, as_json: bool, with_name: bool) -> None:
    from scanproof.report.terminal import inert

    if as_json:
        console.print_json(result)
    elif not result.error:
        print(f"==> {inert(result.file)} <==\n" * with_name + result.text, flush=True)
    for message in filter(None, [result.error, *result.notes]):
        console.complain(message)
    if result.verdict is Verdict.INCONCLUSIVE:
        poor = [page for page in result.pages if page.verdict is Verdict.INCONCLUSIVE]
        where = f"{result.file}, {page_list(page.number for page in poor or result.pages)}"
        why = "too little legible prose; the text is mostly wrong" if poor else "no text was found"
        console.complain(f"{where}: {why}.")
