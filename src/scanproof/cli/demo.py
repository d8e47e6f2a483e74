"""`scanproof demo`."""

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
    lease, signed = folder / "demo-lease.pdf", folder / "demo-signed.pdf"
    for path, data in zip((lease, signed), lease_and_signed_scan(), strict=True):
        with replacing(path) as temporary:
            temporary.write_bytes(data)
    report = folder / "demo-report.html"
    terminal.show(compare(lease, signed, report=report), Console())
    print(f"\nThe scan is simulated. Open {terminal.inert(str(report))} to see the findings.")
