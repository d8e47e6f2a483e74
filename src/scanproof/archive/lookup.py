"""Which archived pages a scanned page may show."""

import json
import math
from functools import partial
from pathlib import Path
from sqlite3 import Connection

import cv2

from scanproof.archive import database, phrase_search, tables, twins, voting
from scanproof.archive.entries import Candidate, Search
from scanproof.archive.indexing import tokens_on
from scanproof.archive.originals import Originals
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout.ink import square
from scanproof.pixels import Grey
from scanproof.retrieval.arrangements import KEYED_PIXELS, arrangements, levelled_ink, word_points

# Words must be blurred at about the size they had on the original. A scan shows the whole sheet,
# a photo also the desk, and a crop only a part.
# Print that came out broken or heavy is made bolder or thinner, by this many pixels at 300 dpi.
_ZOOMS_AND_WEIGHTS = (
    *((1, 0), (1.3, 0), (0.72, 0), (1.65, 0)),
    *((1, 2), (1, -1), (1, 4), (0.72, 2), (0.72, -1), (0.72, 4), (0.52, 0), (2.1, 0)),
)
_RIVAL = 0.5  # of the best score
_DECISIVE_SHARE = 0.5  # of its words; text that was typeset again may break across two pages


def candidates(folder: Path, page: Page, search: Search = Search.WHOLE) -> list[Candidate]:
    """The likeliest first."""
    scan = reading.render(page)
    with database.reading(folder) as connection:
        strengths = _strengths(_scores(connection, page, scan, search))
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
        return named(connection, strengths)


def sharing_a_passage(folder: Path, tokens: bytes) -> list[Candidate]:
    """The one with the most of it first."""
    with database.reading(folder) as connection:
        return named(connection, phrase_search.shares(connection, tokens))


def _scores(connection: Connection, page: Page, scan: Grey, search: Search) -> dict[int, float]:
    if search is Search.BY_LAYOUT:
        from scanproof.archive import layout_search  # Numba is slow to load

        return layout_search.scores(connection, scan)
    scores = _by_landmarks(connection, scan)
    if search is Search.WHOLE and not _is_decided(scores):
        for id_, share in phrase_search.shares(connection, tokens_on(page)).items():
            scores[id_] = scores.get(id_, 0) + voting.DECISIVE * share / _DECISIVE_SHARE
    return scores


def _by_landmarks(connection: Connection, scan: Grey) -> dict[int, float]:
    scores: dict[int, float] = {}
    for zoom, weight in _ZOOMS_AND_WEIGHTS:
        ink = levelled_ink(_reweighted(scan, weight / zoom), zoom)
        for id_, score in voting.scores(connection, arrangements(ink, word_points(ink))).items():
            scores[id_] = max(score, scores.get(id_, 0))
        if _is_decided(scores):
            break
    return scores


def _is_decided(scores: dict[int, float]) -> bool:
    return max(scores.values(), default=0) >= voting.DECISIVE


def _strengths(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=0)
    return {id_: scores[id_] / best for id_ in sorted(scores, key=lambda id_: -scores[id_])}


def _reweighted(scan: Grey, weight: float) -> Grey:
    if not weight:
        return scan
    side = 1 + max(round(abs(weight) * math.sqrt(scan.size / (9 * KEYED_PIXELS))), 1)
    return cv2.erode(scan, square(side)) if weight > 0 else cv2.dilate(scan, square(side))


def _stored_page(connection: Connection, folder: Path, password: str | None, id_: int) -> Page:
    for own in named(connection, {id_: 1}):
        for record in tables.records(connection, [own.sha256]):
            return Page(Originals(folder).document(record, password).source, own.index)
    raise KeyError(id_)  # it was removed a moment ago


def named(connection: Connection, strengths: dict[int, float]) -> list[Candidate]:
    rows = connection.execute(
        "SELECT id, sha256, position FROM pages WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(strengths))],
    )
    found = [Candidate(sha256, position, strengths[id_]) for id_, sha256, position in rows]
    return sorted(found, key=lambda candidate: -candidate.strength)
