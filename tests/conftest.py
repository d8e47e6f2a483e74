import os
import subprocess
import sys

import pytest
from browsing import chromium, profile
from paper import LEASE_PDF, saved, scans
from periods import NEW, OLD, specimen, table
from serving import serving

import scanproof
from scanproof.workers import Workers

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that load it themselves


@pytest.fixture(scope="session")
def workers():
    with Workers(2) as warm:
        yield warm


@pytest.fixture(scope="session")
def checker(workers):
    return scanproof.Checker(workers=workers)


@pytest.fixture
def archive(tmp_path, workers):
    return scanproof.Archive(tmp_path / "archive", workers=workers)


@pytest.fixture(scope="session")
def compare(checker):
    return checker.compare


@pytest.fixture
def run(tmp_path):
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    (tmp_path / "same.jpg").write_bytes(saved(scans(LEASE_PDF)[0], "JPEG"))

    def command_line(*args, **environment):
        command = [sys.executable, "-m", "scanproof", *args]
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
        )

    return command_line


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with profile(browser) as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def dated(tmp_path_factory):
    rows = [(saved(specimen(OLD, n), "PNG"), 1900 + 2 * n) for n in range(5)]
    rows += [(saved(specimen(NEW, n), "PNG"), 1980 + 2 * n) for n in range(5, 10)]
    return table(tmp_path_factory.mktemp("dated"), "year", rows)


@pytest.fixture(scope="session")
def model(dated):
    scanproof.AgeModel.fit(dated).save(dated.with_name("model"))
    return dated.with_name("model")
