import pytest

import scanproof


@pytest.fixture(scope="session")
def checker():
    with scanproof.Checker(jobs=2) as warm:
        yield warm


@pytest.fixture(scope="session")
def compare(checker):
    return checker.compare
