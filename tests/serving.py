"""Servers on loopback for the tests."""

import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from threading import Thread
from typing import NamedTuple

import httpx2
import uvicorn
from commands import SCANPROOF

from scanproof.web.app import make_app


class Server(NamedTuple):
    url: str
    client: httpx2.Client
    process: subprocess.Popen | None = None

    def run(self, job, wait=120, data=None, **uploads):
        """Each upload is (name, bytes), or a list of them."""
        files = [
            (key, f)
            for key, own in uploads.items()
            for f in (own if isinstance(own, list) else [own])
        ]
        return self.client.post(f"/api/jobs/{job}", params={"wait": wait}, files=files, data=data)


def free_port():
    """For a server that is restarted, since a browser keeps its storage by port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


def _client(url):
    return httpx2.Client(base_url=url, timeout=120, trust_env=False)


@contextmanager
def serving_here(folder, workers):
    """On a thread, with workers that are warm."""
    app = make_app(folder / "checks", workers, archive=folder / "archive")
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        (thread := Thread(target=server.run, args=[[listening]], daemon=True)).start()
        try:
            with _client(url) as client:
                client.get("/api/checks")  # it is answered once the server has started
                yield Server(url, client)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serving(folder, *options, **environment):
    """A real `scanproof serve`, which can be killed."""
    command = [*SCANPROOF, "serve", "--port", "0", "--jobs", "1", *options]
    command += ["--data", folder / "checks", "--archive", folder / "archive"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            url = re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
            with _client(url) as client:
                yield Server(url, client, process)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(20)
