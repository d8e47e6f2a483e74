"""`scanproof decipher`."""

from typing import Annotated

import typer

from scanproof.api import choices
from scanproof.cli import console, options

_MOSTLY_WRONG = 0.2


def decipher(
    file: Annotated[str, typer.Argument(help="A scan of prose.")],
    language: Annotated[
        str | None,
        typer.Option(
            help="en, de, fr or es, or a UTF-8 text file in another. By default, guessed."
        ),
    ] = None,
    as_json: options.Json = False,
    pages: options.Pages = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
) -> None:
    """Print a scan's text, worked out from how its symbols repeat, with no OCR.

    Exits with 3 if a page with print could not be read, or no page has any.
    """
    from scanproof.api import deciphering
    from scanproof.comparison.wording import page_list

    chosen = choices.page_numbers(pages)
    result = deciphering.decipher(
        file, language=language, pages=chosen, password=password, jobs=jobs
    )
    if as_json:
        console.print_json(result)
    else:
        print(result.text)
    printed = [page for page in result.pages if page.text] or result.pages
    if failed := [page.number for page in printed if page.known_words < _MOSTLY_WRONG]:
        console.complain(
            f"{page_list(failed)}: too little legible prose; the text is mostly wrong."
        )
        raise typer.Exit(3)
