"""`scanproof demo`."""

import os
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from scanproof.outputs import made_folder, replacing


def demo(
    folder: Annotated[Path, typer.Argument(help="Where the files go.")] = Path("scanproof-demo"),
) -> None:
    """Make a lease and a signed scan with one altered digit, compare them, and write the report."""
    from rich.console import Console

    from scanproof.api.functions import compare
    from scanproof.report import terminal
    from scanproof.simulation.demo import lease_and_signed_scan

    made_folder(folder)
    sent, returned = lease_and_signed_scan()
    lease, signed = _saved(sent, folder, "demo-lease"), _saved(returned, folder, "demo-signed")
    report = folder / "demo-report.html"
    terminal.show(compare(lease, signed, report=report), Console())
    print(f"\nThe scan is simulated. Open {terminal.inert(str(report))} to see the findings.")


def _saved(pdf: bytes, folder: Path, stem: str) -> Path:
    """Under a numbered name if another file has the plain one."""
    path, numbers = folder / f"{stem}.pdf", count(2)
    while os.path.lexists(path):
        if os.access(path, os.R_OK) and path.is_file() and path.read_bytes() == pdf:
            return path
        path = folder / f"{stem}-{next(numbers)}.pdf"
    with replacing(path) as temporary:
        temporary.write_bytes(pdf)
    return path
