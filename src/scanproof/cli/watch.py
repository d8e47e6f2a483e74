"""`scanproof watch`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from scanproof.cli import console, options


def watch(
    folder: Annotated[Path, typer.Argument(help="Where scans, zips and mails arrive.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For reports and results.jsonl.")],
    archive: options.ArchiveFolder = None,
    as_json: options.Json = False,
    split: options.Split = False,
    require_signatures: options.RequireSignatures = False,
    trust: options.Trust = None,
    settle: Annotated[
        float, typer.Option(min=0.1, help="Seconds for which a file must not have changed.")
    ] = 5,
    password: options.Password = None,
    jobs: options.Jobs = None,
) -> None:
    """Verify each file that arrives in a folder, once. It moves and deletes nothing."""
    from scanproof.api.archive import Archive
    from scanproof.report.terminal import inert

    with Archive(archive, jobs=jobs) as originals:
        lines = originals.watch(
            folder,
            out,
            password=password,
            split=split,
            require_signatures=require_signatures,
            trust=trust or (),
            settle=settle,
        )
        for line in lines:
            if line["error"]:
                console.complain(line["error"])
            said = json.dumps(line) if as_json else inert(f"{line['file']}: {line['verdict']}")
            print(said, flush=True)
