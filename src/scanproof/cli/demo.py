"""`scanproof demo`."""

from pathlib import Path
from typing import Annotated

import typer

from scanproof.errors import ScanproofError
from scanproof.outputs import replacing


def demo(
    folder: Annotated[Path, typer.Argument(help="Where the files go.")] = Path("scanproof-demo"),
) -> None:
    """Make a lease and a signed scan with one altered digit, compare them, and write the report."""
    from rich.console import Console

    from scanproof.api.checker import compare
    from scanproof.report import terminal
    from scanproof.simulation.demo import lease_and_signed_scan

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"the folder {folder} cannot be made ({error.strerror})"
        raise ScanproofError(cause, "Name another one.") from error
    lease, signed = folder / "demo-lease.pdf", folder / "demo-signed.pdf"
    for path, data in zip((lease, signed), lease_and_signed_scan(), strict=True):
        with replacing(path) as temporary:
            temporary.write_bytes(data)
    report = folder / "demo-report.html"
    terminal.show(compare(lease, signed, report=report), Console())
    print(f"\nThe scan is simulated. Open {terminal.inert(str(report))} to see the findings.")
