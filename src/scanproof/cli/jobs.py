"""What the commands that run a job share: their options, files, password and progress."""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, get_args

import typer

from scanproof.api.options import FilePath, JobOptions, Option, declared, read
from scanproof.cli import console
from scanproof.cli.options import Cluster, Jobs, Json, OneDocument, Quiet
from scanproof.documents.formats import documents_in
from scanproof.errors import ScanproofError
from scanproof.verdicts import exit_code
from scanproof.wording import counted

if TYPE_CHECKING:
    from scanproof.api.batches import Pool, Scan
    from scanproof.results import DocumentResult


@dataclass
class Run[O: JobOptions]:
    """What was typed. `options` are the job's keywords in Python."""

    options: O
    as_json: Json = False
    one_document: OneDocument = False
    jobs: Jobs = None
    cluster: Cluster = None
    quiet: Quiet = False

    def files(self, paths: list[str], leave_out: FilePath | None = None) -> list[str]:
        """With the documents below each folder in the folder's place."""
        files = []
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
                files.append(path)
                continue
            documents, strays = documents_in(Path(path), Path(leave_out) if leave_out else None)
            if not documents:
                raise ScanproofError(f"the folder {path} holds no documents", "Check the path.")
            if strays and not self.quiet:
                console.complain(f"skipped {counted(strays, 'other file')} in {path}")
            files += map(str, documents)
        return files

    def documents(self, files: list[str]) -> list[Scan]:
        return [[*files]] if self.one_document else [*files]

    @contextmanager
    def working(self, doing: str, pool: Pool, files: list[str]) -> Iterator[None]:
        """Asks for a password if a file needs one, and then shows progress."""
        if not self.options.get("password"):
            self.options["password"] = _asked_for_password(pool, files)
        with console.progress_bar(doing, shown=not self.quiet) as progress:
            self.options["progress"] = progress
            yield

    def show(self, results: Iterable[DocumentResult]) -> NoReturn:
        """Exits with the status of the worst."""
        from rich.console import Console

        from scanproof.report import terminal

        verdicts, errors = [], set()
        for result in results:
            verdicts.append(result.verdict)
            if result.error and result.error not in errors:
                errors.add(result.error)
                console.complain(result.error)
            if self.as_json:
                console.print_json(result)
            else:
                terminal.show(result, Console(), brief=self.quiet)
        raise typer.Exit(exit_code(verdicts))


def job(*, without: Collection[str] = ()) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command, in place of its parameter `run: Run[O]`, the options of `O` and of `Run`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = dict(inspect.signature(command).parameters)
        (kind,) = get_args(own.pop("run").annotation)
        of_the_job = declared(kind)
        # What has no pages to choose is not made of several files either.
        left_out = {"options", *without, *["one_document"] * ("pages" not in of_the_job)}
        of_the_run = {
            n: p for n, p in inspect.signature(Run).parameters.items() if n not in left_out
        }

        @functools.wraps(command)
        def typed(**given: Any) -> None:
            run = Run(read(of_the_job, given), **{name: given[name] for name in of_the_run})
            command(run=run, **{name: given[name] for name in own})

        listed = [*own.values(), *starmap(_parameter, of_the_job.items()), *of_the_run.values()]
        typed.__annotations__ = {each.name: each.annotation for each in listed}
        vars(typed)["__signature__"] = inspect.Signature(listed)
        return typed

    return decorate


def _parameter(name: str, own: Option) -> inspect.Parameter:
    flag = "--" + name.replace("_", "-")
    shown = typer.Option(flag, help=own.help, metavar=own.metavar, envvar=own.envvar)
    return inspect.Parameter(
        name,
        inspect.Parameter.POSITIONAL_OR_KEYWORD,
        default=False if own.typed_as is bool else None,
        annotation=Annotated[own.typed_as | None, shown],
    )


def _asked_for_password(pool: Pool, paths: list[str]) -> str | None:
    if not sys.stdin.isatty() or not (locked := pool.first_locked(paths)):
        return None
    try:
        return str(typer.prompt(f"Password for {locked!r}", hide_input=True, err=True))
    except typer.Abort:  # Typer would exit with 1, which means `changed`
        raise typer.Exit(130) from None
