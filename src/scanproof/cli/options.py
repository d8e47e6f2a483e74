"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="One JSON line a document.")]
Report = Annotated[
    Path | None,
    typer.Option(help="Write an .html or .pdf report, or of one comparison a .docx redline."),
]
OneDocument = Annotated[
    bool, typer.Option("--one-document", help="The files are the pages of one document.")
]
Pages = Annotated[str | None, typer.Option(help="Check only these pages of the scan, as in 1,3-5.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[PAGE:]L,T,R,B",
        help="A region of the original that may differ, in fractions of the page. Repeatable.",
    ),
]
RequireSignatures = Annotated[
    bool, typer.Option("--require-signatures", help="An empty place to sign makes it `unsigned`.")
]
Split = Annotated[bool, typer.Option("--split", help="Each scan is a stack of documents.")]
Trust = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="A root certificate for digital signatures. Repeatable."),
]
Password = Annotated[
    str | None, typer.Option(envvar="SCANPROOF_PASSWORD", help="For encrypted PDFs.")
]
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
