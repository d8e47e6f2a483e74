"""Small helpers that make documents and scans for the tests."""

import io
from functools import cache, lru_cache

import numpy as np
from PIL import Image

from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.demo import box_of


def rng(seed=0):
    return np.random.default_rng(seed)


LEASE = random_contract(rng(1), clauses=7)
LEASE = LEASE.with_text(
    2, "The Tenant shall pay $3,850.00 a month, in advance, until 30 June 2031."
)
LEASE_PDF = LEASE.typeset()
LONG = random_contract(rng(2), clauses=16, passages=3)
LONG_PDF = LONG.typeset()


def reworded(contract, old, new):
    index = next(i for i, clause in enumerate(contract.clauses) if old in clause.text)
    return contract.with_text(index, contract.clauses[index].text.replace(old, new, 1)).typeset()


@cache
def pages(pdf):
    return list(captures.rasterised(pdf))


@lru_cache(12)  # each has 34 MB
def _sheet(pdf, index):
    return captures.printed(pages(pdf)[index], rng(index))


def sheet(pdf=LEASE_PDF, index=0):
    return _sheet(pdf, index).copy()


def scan(printed, sensor=None):
    return captures.scanned(printed, rng(3), sensor)


@cache
def scans(pdf):
    return [scan(_sheet(pdf, index)) for index in range(len(pages(pdf)))]


def saved(image, format, **options):
    output = io.BytesIO()
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    quick = {"compress_level": 1} if format == "PNG" else {}
    image.save(output, format, **quick | options)
    return output.getvalue()


def fractions_of(text, pdf=LEASE_PDF, **where):
    return tuple(np.divide(box_of(pdf, text, **where), (2550, 3300) * 2).tolist())


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def kinds(result):
    return [finding.kind for finding in result.findings]
