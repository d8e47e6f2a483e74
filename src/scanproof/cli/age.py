"""`scanproof age`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.api import choices
from scanproof.cli import console, options

app = typer.Typer(
    no_args_is_help=True, help="Date pages by your own references, or find a swapped one."
)
Model = Annotated[Path, typer.Option("--model", metavar="FILE", help="The age model.")]
Files = Annotated[list[str], typer.Argument(help="Scans, or folders of them.")]


@app.command()
def fit(
    labels: Annotated[
        Path, typer.Argument(help="A CSV: file, year or label, and optionally source.")
    ],
    model: Model,
    as_json: Annotated[bool, typer.Option("--json", help="The figures as JSON.")] = False,
    password: options.Password = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn from dated or labelled pages, and measure the result on sources held out."""
    from scanproof.age.labels import read_labels
    from scanproof.age.stored import check_model_path
    from scanproof.api.checker import Checker
    from scanproof.report import skill
    from scanproof.report.terminal import inert

    check_model_path(model)
    files = [str(row.path) for row in read_labels(labels)]
    with (
        Checker(jobs=jobs) as checker,
        console.working("Reading references", checker, files, password, quiet) as work,
    ):
        fitted = checker.fit_age(labels, **work)
    fitted.save(model)
    for message in fitted.errors:
        console.complain(message)
    if as_json:
        console.print_json(fitted.skill)
    else:
        print(*map(inert, skill.account(fitted.skill)), sep="\n")
    raise typer.Exit(2 if fitted.errors else 0)


@app.command()
def estimate(
    paths: Files,
    model: Model,
    as_json: options.Json = False,
    report: options.Report = None,
    one_document: options.OneDocument = False,
    pages: options.Pages = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Give each page a label, or a year with a 90% range.

    Exits with 0 for estimated, 2 error and 3 inconclusive.
    """
    from scanproof.api.age import AgeModel
    from scanproof.api.checker import Checker

    loaded, chosen = AgeModel.load(model), choices.page_numbers(pages)
    files = list(console.files(paths, quiet, model))
    with (
        Checker(jobs=jobs) as checker,
        console.working("Measuring pages", checker, files, password, quiet) as work,
    ):
        documents = console.documents(files, one_document)
        results = checker.estimate_age_each(loaded, documents, pages=chosen, report=report, **work)
        raise typer.Exit(console.show_each(results, as_json=as_json, quiet=quiet))


@app.command("odd-pages")
def odd_pages(
    paths: Files,
    as_json: options.Json = False,
    report: options.Report = None,
    one_document: options.OneDocument = False,
    pages: options.Pages = None,
    password: options.Password = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Find a page whose paper, print or scan differs from the rest, as a substituted one does.

    Exits with 0 for nothing-found, 1 suspect, 2 error and 3 inconclusive.
    """
    from scanproof.api.checker import Checker

    chosen, files = choices.page_numbers(pages), list(console.files(paths, quiet))
    with (
        Checker(jobs=jobs) as checker,
        console.working("Measuring pages", checker, files, password, quiet) as work,
    ):
        documents = console.documents(files, one_document)
        results = checker.odd_pages_each(documents, pages=chosen, report=report, **work)
        raise typer.Exit(console.show_each(results, as_json=as_json, quiet=quiet))
