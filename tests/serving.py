"""A real `scanproof serve` for the tests."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import httpx


class Server(NamedTuple):
    url: str
    client: httpx.Client
    process: subprocess.Popen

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


@contextmanager
def serving(folder, *options, **environment):
    command = [sys.executable, "-m", "scanproof", "serve", "--port", "0", "--jobs", "2", *options]
    command += ["--data", folder / "checks", "--archive", folder / "archive"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            url = re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield Server(url, client, process)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(20)
