"""`scanproof decipher`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scanproof.api import choices
from scanproof.cli import console, options
from scanproof.verdicts import Verdict, exit_code
from scanproof.wording import page_list

if TYPE_CHECKING:
    from scanproof.results import Deciphered


def decipher(
    paths: Annotated[list[str], typer.Argument(help="Scans of prose, or folders of them.")],
    language: Annotated[
        str | None,
        typer.Option(
            help="en, de, fr or es, or a UTF-8 text file in another. By default, guessed."
        ),
    ] = None,
    as_json: options.Json = False,
    one_document: options.OneDocument = False,
    pages: options.Pages = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Print a scan's text, worked out from how its symbols repeat, with no OCR.

    Exits with 2 on an error, and 3 if a page with print could not be read or no page has any.
    """
    from scanproof.api.checker import Checker

    chosen, files = choices.page_numbers(pages), list(console.files(paths, quiet))
    documents, verdicts = console.documents(files, one_document), []
    with (
        Checker(jobs=jobs) as checker,
        console.working("Deciphering pages", checker, files, password, quiet) as work,
    ):
        for result in checker.decipher_each(documents, language=language, pages=chosen, **work):
            _show(result, as_json=as_json, with_name=len(documents) > 1)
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
