"""`scanproof serve`."""

import os
import socket
from pathlib import Path
from typing import Annotated

import typer

from scanproof.cli import options
from scanproof.errors import ScanproofError

_SHORTEST_TOKEN = 16


def serve(
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8417,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For past checks; by default in your user data folder."),
    ] = None,
    archive: options.ArchiveFolder = None,
    watch: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Verify each file that arrives there.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="SCANPROOF_TOKEN", help="What clients must give.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that clients call this machine by."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app, if this is a terminal.")] = True,
    jobs: options.Jobs = None,
) -> None:
    """Run the review app and the HTTP API."""
    import platformdirs
    import uvicorn

    from scanproof.web.app import make_app
    from scanproof.web.guard import is_loopback
    from scanproof.workers import Workers

    if (token or allow_host or not is_loopback(host)) and len(token or "") < _SHORTEST_TOKEN:
        cause = f"serving beyond this machine needs a token of {_SHORTEST_TOKEN} characters or more"
        raise ScanproofError(cause, "Put a random one in SCANPROOF_TOKEN.")
    try:
        listening = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise ScanproofError(
            f"{host}:{port} cannot be used ({error.strerror})", "Try another --port."
        ) from error
    address = f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}/"
    folder = data or platformdirs.user_data_path("scanproof", appauthor=False) / "checks"
    with listening, Workers(jobs) as workers:
        app = make_app(
            folder,
            workers,
            archive=archive,
            watch=watch,
            token=token,
            names=[host, *(allow_host or ())],
        )
        print(
            f"scanproof is at {address} and keeps its checks in {folder}. Ctrl-C stops it.",
            flush=True,
        )
        if browser and os.isatty(1):
            typer.launch(address)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                app.state.runner.close()  # first, so that those who wait for a check get an answer
                await super().shutdown(sockets)

        Server(config).run([listening])
