import json
import os
import shutil
import signal
import subprocess
import sys
import time

import distributed
import jbig2_files
import numpy as np
import pytest
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, saved, scans

import scanproof
from scanproof.cluster.client import Cluster
from scanproof.documents.source import as_source
from scanproof.documents.tasks import open_document
from scanproof.errors import WorkerError
from scanproof.simulation.captures import as_pdf

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback, started as the docs say."""
    folder = tmp_path_factory.mktemp("cluster")
    dask, found_at = [sys.executable, "-m", "dask"], ["--scheduler-file", folder / "scheduler.json"]
    loopback = ["--host", "127.0.0.1", "--no-dashboard"]
    commands = [
        [
            *dask,
            "scheduler",
            "--port",
            "0",
            "--dashboard-address",
            "127.0.0.1:0",
            *loopback,
            *found_at,
        ]
    ]
    commands += [
        [*dask, "worker", "--nthreads", "1", "--local-directory", folder, *loopback, *found_at]
    ] * 2
    processes = [subprocess.Popen(c, cwd=folder, stderr=subprocess.DEVNULL) for c in commands]
    try:
        with distributed.Client(
            scheduler_file=str(found_at[1]), timeout=60, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, folder
    finally:
        for process in processes[::-1]:
            process.terminate()
            process.wait()


@pytest.fixture
def address(cluster):
    cluster[0].wait_for_workers(2, timeout=60)
    return cluster[0].scheduler.address


def test_every_command_gives_the_local_results(run, spawn, tmp_path, cluster, address):
    (tmp_path / "edited.jpg").write_bytes(
        saved(scans(reworded(LEASE, "3,850", "3,650"))[0], "JPEG")
    )
    (tmp_path / "cut.pdf").write_bytes(LEASE_PDF[:900])
    files = ["same.jpg", "edited.jpg", "cut.pdf", "gone.pdf"]
    remote = "--cluster", address
    added = run("add", "lease.pdf", "--archive", "a", "--json", *remote)
    assert json.loads(added.stdout)["outcome"] == "added"
    for command in (
        ["compare", "lease.pdf"],
        ["verify", "--archive", "a"],
        ["duplicates", "--archive", "a"],
        ["inspect", "--masks", "masks"],
    ):
        there = spawn(*command, *files, "--json", *remote)
        masks = {path: path.read_bytes() for path in tmp_path.glob("masks/*")}
        here = run(*command, *files, "--json")
        assert (there.stdout, there.stderr, there.returncode) == (here.stdout, here.stderr, 2)
        assert len(here.stdout.splitlines()) >= 3
    assert masks == {path: path.read_bytes() for path in tmp_path.glob("masks/*")} != {}
    assert list(cluster[1].rglob("*.kept")) == []


def test_workers_get_copies_and_send_back_what_they_write(address, tmp_path):
    (tmp_path / "large").write_bytes(data := np.random.default_rng(0).bytes(3_000_000))
    with Cluster(address) as workers:
        assert workers.submit(os.fspath, tmp_path / "large").result() != str(tmp_path / "large")
        copy = workers.submit(shutil.copyfile, tmp_path / "large", tmp_path / "copy").result()
        source = as_source(
            jbig2_files.file((9, 9), [np.eye(9, dtype=np.uint8)], [(0, 0, 0)]), tmp_path
        )
        converted = workers.submit(open_document, source, tmp_path).result().source.path
    assert (converted.is_relative_to(tmp_path), converted.read_bytes()[:4]) == (True, b"%PDF")
    assert (copy, copy.read_bytes()) == (tmp_path / "copy", data)


def test_a_mask_is_written_again_and_another_file_is_kept(address, tmp_path):
    scan = saved(scans(LEASE_PDF)[0][300:800, 300:1100], "JPEG")
    with scanproof.Checker(cluster=address) as remote:
        remote.inspect(scan, masks=tmp_path)
        (mask,) = tmp_path.iterdir()
        mask.write_bytes((whole := mask.read_bytes())[:-20])
        remote.inspect(scan, masks=tmp_path)
        assert mask.read_bytes() == whole
        mask.write_bytes(LEASE_PDF)
        with pytest.raises(scanproof.ScanproofError, match="is no mask to replace"):
            remote.inspect(scan, masks=tmp_path)
    assert mask.read_bytes() == LEASE_PDF


def test_a_terminated_client_leaves_no_copy_on_the_workers(tmp_path, cluster, address):
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    script = f"""if True:
        import pathlib, signal, scanproof
        with scanproof.Checker(cluster={address!r}) as checker:
            checker.inspect("lease.pdf")
            assert list(pathlib.Path({str(cluster[1])!r}).rglob("*.kept"))
            signal.raise_signal(signal.SIGTERM)
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert (done.returncode, list(cluster[1].rglob("*.kept"))) == (-signal.SIGTERM, [])


def test_a_killed_worker_changes_no_result(checker, cluster, address):
    scan, pids = (
        as_pdf([page[300:1100] for page in scans(LONG_PDF)] * 3),
        list(cluster[0].run(os.getpid).values()),
    )

    def kill_one(*_):
        if len(pids) == 2:
            os.kill(pids.pop(), signal.SIGKILL)

    with scanproof.Checker(cluster=address) as remote:
        (there,) = remote.inspect_each([scan], progress=kill_one)
    assert len(pids) == 1
    assert there.model_dump() == checker.inspect(scan).model_dump()


def test_a_crash_or_a_hang_costs_one_task(address):
    with Cluster(address, seconds=3) as workers:
        crashing, hanging = workers.submit(os._exit, 9), workers.submit(time.sleep, 600)
        with pytest.raises(WorkerError, match="crashed"):
            crashing.result()
        with pytest.raises(WorkerError, match="more than 3 seconds"):
            hanging.result()
        assert workers.submit(abs, -2).result() == 2


def test_a_wrong_address_gets_a_clear_error(spawn):
    done = spawn("inspect", "same.jpg", "--cluster", "nonsense://x")
    assert (done.returncode, done.stderr.count("\n"), "no Dask scheduler" in done.stderr) == (
        2,
        1,
        True,
    )
