"""`scanproof age`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.api.options import (
    JobOptions,
    ReportOptions,
)
from scanproof.cli import console
from scanproof.cli.jobs import Run, job

app = typer.Typer(
    no_args_is_help=True, help="Date pages by your own references, or find a swapped one."
)
Model = Annotated[Path, typer.Option("--model", metavar="FILE", help="The age model.")]
Files = Annotated[list[str], typer.Argument(help="Scans, or folders of them.")]


@app.command()
@job(without=["cluster"])
def fit(
    labels: Annotated[
        Path, typer.Argument(help="A CSV: file, year or label, and optionally source.")
    ],
    model: Model,
    run: Run[JobOptions],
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
        Checker(jobs=run.jobs) as checker,
        run.working("Reading references", checker, files),
    ):
        fitted = checker.fit_age(labels, **run.options)
    fitted.save(model)
    for message in fitted.errors:
        console.complain(message)
    if run.as_json:
        console.print_json(fitted.skill)
    else:
        print(*map(inert, skill.account(fitted.skill)), sep="\n")
    raise typer.Exit(2 if fitted.errors else 0)


@app.command()
@job(without=["cluster"])
def estimate(paths: Files, model: Model, run: Run[ReportOptions]) -> None:
    """Give each page a label, or a year with a 90% range.

    Exits with 0 for estimated, 2 error and 3 inconclusive.
    """
    from scanproof.api.age import AgeModel
    from scanproof.api.checker import Checker

    loaded, files = AgeModel.load(model), run.files(paths, model)
    with Checker(jobs=run.jobs) as checker, run.working("Measuring pages", checker, files):
        documents = run.documents(files)
        run.show(checker.estimate_age_each(loaded, documents, **run.options))


@app.command("odd-pages")
@job(without=["cluster"])
def odd_pages(paths: Files, run: Run[ReportOptions]) -> None:
    """Find a page whose paper, print or scan differs from the rest, as a substituted one does.

    Exits with 0 for nothing-found, 1 suspect, 2 error and 3 inconclusive.
    """
    from scanproof.api.checker import Checker

    files = run.files(paths)
    with Checker(jobs=run.jobs) as checker, run.working("Measuring pages", checker, files):
        run.show(checker.odd_pages_each(run.documents(files), **run.options))
