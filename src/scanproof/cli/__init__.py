"""The command line: parse, call, show. Commands import their work only when they run."""

import io
import sys
from typing import Annotated

import typer

from scanproof import __version__
from scanproof.cli import (
    age,
    archive,
    compare,
    console,
    decipher,
    demo,
    duplicates,
    inspect,
    serve,
    train,
    watch,
)
from scanproof.errors import ScanproofError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(compare.compare)
app.command()(archive.add)
app.command()(archive.verify)
app.command()(watch.watch)
app.add_typer(archive.app, name="archive")
app.command()(inspect.inspect)
app.command()(duplicates.duplicates)
app.command()(decipher.decipher)
app.add_typer(age.app, name="age")
app.command()(serve.serve)
app.command()(demo.demo)
app.add_typer(train.app, name="train")
app.command()(train.benchmark)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"scanproof {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Check scanned documents, offline."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a document may have letters that it has not
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except ScanproofError as error:
        console.complain(str(error))
        sys.exit(2)
    except Exception:  # Python's own exit status for a bug is 1, which here means `changed`
        sys.excepthook(*sys.exc_info())
        sys.exit(2)
