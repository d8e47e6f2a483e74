"""Which archived pages a scanned page may show."""

import json
import math
from functools import partial
from pathlib import Path
from sqlite3 import Connection

import cv2
import numpy as np

from scanproof.archive import database, tables, twins, voting
from scanproof.archive.entries import Candidate
from scanproof.archive.originals import Originals
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout.ink import square
from scanproof.pixels import Array, Grey
from scanproof.retrieval import paragraphs
from scanproof.retrieval.arrangements import KEYED_PIXELS, arrangements, levelled_ink, word_points

# Words must be blurred at about the size they had on the original. A scan shows the whole sheet,
# a photo also the desk, and a crop only a part.
# Print that came out broken or heavy is made bolder or thinner, by this many pixels at 300 dpi.
_ZOOMS_AND_WEIGHTS = (
    *((1, 0), (1.3, 0), (0.72, 0), (1.65, 0)),
    *((1, 2), (1, -1), (1, 4), (0.72, 2), (0.72, -1), (0.72, 4), (0.52, 0), (2.1, 0)),
)
_RIVAL = 0.5  # of the best score
_MOST_ALIKE_IN_LAYOUT = 3  # a layout that more pages have says nothing
_BY_LAYOUT_ALONE = 0.2


def candidates(folder: Path, page: Page) -> list[Candidate]:
    """The likeliest first."""
    scan = reading.render(page)
    with database.reading(folder) as connection:
        scores, alike = _searched(connection, scan)
        best = max(scores.values(), default=0)
        strengths = {
            id_: scores[id_] / best for id_ in sorted(scores, key=lambda id_: -scores[id_])
        }
        leaders = [id_ for id_, strength in strengths.items() if strength >= _RIVAL]
        # Votes are sparse, and can all go to a draft of the page that the scan shows.
        kin = voting.twins(connection, leaders[0]) if leaders else []
        rivals = list(dict.fromkeys(leaders + kin))
        if len(rivals) > 1:
            page_of = partial(_stored_page, connection, folder, page.source.password)
            wrong = twins.wrong_characters(connection, rivals, scan, page_of)
            for id_ in rivals:
                by_votes = max(strengths.get(id_, 0), _RIVAL)
                strengths[id_] = (
                    _RIVAL + _RIVAL / (1 + wrong[id_] / 3) if id_ in wrong else by_votes
                )
        return _named(connection, dict.fromkeys(alike, _BY_LAYOUT_ALONE) | strengths)


def _searched(connection: Connection, scan: Grey) -> tuple[dict[int, float], list[int]]:
    """The scores by landmarks, and the pages that are alike in layout."""
    scores: dict[int, float] = {}
    alike = []
    for zoom, weight in _ZOOMS_AND_WEIGHTS:
        ink = levelled_ink(_reweighted(scan, weight / zoom), zoom)
        words = word_points(ink)
        if (zoom, weight) == (1, 0):
            alike = alike_in_layout(connection, paragraphs.describe(ink, words))
        for id_, score in voting.scores(connection, arrangements(ink, words)).items():
            scores[id_] = max(score, scores.get(id_, 0))
        if max(scores.values(), default=0) >= voting.DECISIVE:
            break
    return scores, alike


def _reweighted(scan: Grey, weight: float) -> Grey:
    if not weight:
        return scan
    side = 1 + max(round(abs(weight) * math.sqrt(scan.size / (9 * KEYED_PIXELS))), 1)
    return cv2.erode(scan, square(side)) if weight > 0 else cv2.dilate(scan, square(side))


def alike_in_layout(connection: Connection, layout: Array) -> list[int]:
    """The pages that pass the paper's four steps, unless too many do."""
    rows = connection.execute(
        "SELECT id, paragraphs FROM pages "
        "WHERE layout_key = ? AND length(paragraphs) = ? LIMIT 200",
        [paragraphs.layout_key(layout), layout.nbytes],
    ).fetchall()
    if not (rows and len(layout)):
        return []
    known = np.frombuffer(b"".join(data for _, data in rows), paragraphs.PARAGRAPH)
    passing = paragraphs.passing(layout, known.reshape(len(rows), -1))
    return [rows[row][0] for row in passing] if len(passing) <= _MOST_ALIKE_IN_LAYOUT else []


def _stored_page(connection: Connection, folder: Path, password: str | None, id_: int) -> Page:
    for named in _named(connection, {id_: 1}):
        for record in tables.records(connection, [named.sha256]):
            return Page(Originals(folder).document(record, password).source, named.index)
    raise KeyError(id_)  # it was removed a moment ago


def _named(connection: Connection, strengths: dict[int, float]) -> list[Candidate]:
    rows = connection.execute(
        "SELECT id, sha256, position FROM pages WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(strengths))],
    )
    named = [Candidate(sha256, position, strengths[id_]) for id_, sha256, position in rows]
    return sorted(named, key=lambda candidate: -candidate.strength)
