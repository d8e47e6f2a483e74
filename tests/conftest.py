import os

# Before the libraries load. Their idle threads spin, and the cores are shared out by test.
os.environ |= dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that load it themselves

import ctypes
import sys
from functools import partial

import pytest
from commands import in_a_new_process, in_this_process, lending
from paper import LEASE_PDF, saved, scans
from periods import NEW, OLD, specimen, table

import scanproof
from scanproof.workers import Workers

if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
    # A third of a simulated scan's time would go to faulting in its arrays again.
    M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
    mallopt(M_MMAP_MAX, 0)
    mallopt(M_TRIM_THRESHOLD, 1024**3)


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    begun = set()
    for item in items:
        if item.get_closest_marker("sweep"):
            if item.function in begun:
                item.add_marker("slow")
            begun.add(item.function)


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
def desk(tmp_path):
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    (tmp_path / "same.jpg").write_bytes(saved(scans(LEASE_PDF)[0], "JPEG"))
    return tmp_path


@pytest.fixture
def run(desk, workers):
    """The command line, on the warm workers."""

    def command_line(*args, **environment):
        with lending(workers):
            return in_this_process(desk, *args, **environment)

    return command_line


@pytest.fixture
def spawn(desk):
    """As `run`, where the start of a process or its workers' environment is what is tested."""
    return partial(in_a_new_process, desk)


@pytest.fixture(scope="module")
def server(tmp_path_factory, workers):
    from serving import serving_here

    with serving_here(tmp_path_factory.mktemp("server"), workers) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from browsing import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    from browsing import profile

    with profile(browser) as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def dated(tmp_path_factory):
    rows = [(saved(specimen(OLD, n), "PNG"), 1900 + 2 * n) for n in range(5)]
    rows += [(saved(specimen(NEW, n), "PNG"), 1980 + 2 * n) for n in range(5, 10)]
    return table(tmp_path_factory.mktemp("dated"), "year", rows)


@pytest.fixture(scope="session")
def model(dated, checker):
    checker.fit_age(dated).save(dated.with_name("model"))
    return dated.with_name("model")
