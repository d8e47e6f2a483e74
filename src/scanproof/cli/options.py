"""The options that commands share, apart from a job's own in `api/options.py`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.api.options import ONE_DOCUMENT

Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
OneDocument = Annotated[bool, typer.Option("--one-document", help=ONE_DOCUMENT)]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Processes; by default one a core.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Quiet = Annotated[bool, typer.Option("--quiet", help="No progress, and only the outcome.")]
ArchiveFolder = Annotated[
    Path | None,
    typer.Option(
        "--archive",
        metavar="DIR",
        help="By default $SCANPROOF_ARCHIVE, else one in your user data folder.",
    ),
]
