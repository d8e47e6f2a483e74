"""`scanproof watch`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from scanproof.api.options import (
    WatchOptions,
)
from scanproof.cli import console, options
from scanproof.cli.jobs import Run, job


@job(without=["cluster", "quiet"])
def watch(
    folder: Annotated[Path, typer.Argument(help="Where scans, zips and mails arrive.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For reports and results.jsonl.")],
    run: Run[WatchOptions],
    archive: options.ArchiveFolder = None,
    settle: Annotated[
        float, typer.Option(min=0.1, help="Seconds for which a file must not have changed.")
    ] = 5,
) -> None:
    """Verify each file that arrives in a folder, once. It moves and deletes nothing."""
    from scanproof.api.archive import Archive
    from scanproof.report.terminal import inert

    with Archive(archive, jobs=run.jobs) as originals:
        for line in originals.watch(folder, out, settle=settle, **run.options):
            if line["error"]:
                console.complain(line["error"])
            said = json.dumps(line) if run.as_json else inert(f"{line['file']}: {line['verdict']}")
            print(said, flush=True)
