"""The archived pages whose paragraphs lie as a scan's do. Every page's boxes are read."""

import heapq
from itertools import batched
from sqlite3 import Connection

import numpy as np

from scanproof.archive import database, migration
from scanproof.pixels import Grey
from scanproof.retrieval import paragraph_matching, paragraphs
from scanproof.retrieval.arrangements import levelled_ink, word_points

_PAGES_AT_ONCE = 20_000
_MOST_PAGES = 10
_RIVAL = 0.8  # of the best score


def scores(connection: Connection, scan: Grey) -> dict[int, float]:
    """Of the likest pages, by their id."""
    ink = levelled_ink(scan)
    seen = paragraphs.describe(ink, word_points(ink)).astype(float)
    best: list[tuple[float, int]] = []
    rows = connection.execute("SELECT id, paragraphs FROM pages")
    for part in batched(rows, _PAGES_AT_ONCE, strict=False):
        ids, stored = zip(*part, strict=True)
        if database.stored_format(connection) < database.FORMAT:
            stored = tuple(map(migration.boxes_of_format_2, stored))
        known = np.frombuffer(b"".join(stored), "<f2").reshape(-1, 4).astype(float)
        ends = np.cumsum([0, *map(len, stored)]) // 8
        found = paragraph_matching.scores(seen, known, ends).tolist()
        best = heapq.nlargest(_MOST_PAGES, [*best, *zip(found, ids, strict=True)])
    return {id_: score for score, id_ in best if score > _RIVAL * best[0][0]}
