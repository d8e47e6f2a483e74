"""Which archived pages a scanned page may show."""

import json
import math
from functools import partial
from pathlib import Path
from sqlite3 import Connection

import numpy as np

from scanproof.archive import database, paragraphs, tables, twins, voting
from scanproof.archive.arrangements import arrangements, levelled_ink, word_points
from scanproof.archive.entries import Candidate
from scanproof.archive.originals import Originals
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.pixels import Array

# Words must be blurred at about the size they had on the original. A scan shows the whole sheet,
# a photo also the desk, and a crop only a part.
_ZOOMS = (1, 1.3, 0.72, 1.65, 0.52, 2.1)
_RIVAL = 0.5  # of the best score
_MOST_ALIKE_IN_LAYOUT = 3  # a layout that more pages have says nothing
_BY_LAYOUT_ALONE = 0.2


def candidates(folder: Path, page: Page) -> list[Candidate]:
    """The likeliest first."""
    scan = reading.render(page)
    with database.reading(folder) as connection:
        scores: dict[int, float] = {}
        alike, best = [], 0.0
        for zoom in _ZOOMS:
            ink = levelled_ink(scan, zoom)
            words = word_points(ink)
            if zoom == 1:
                alike = alike_in_layout(connection, paragraphs.describe(ink, words))
            found = voting.scores(connection, arrangements(ink, words))
            if max(found.values(), default=0) > best:
                scores, best = found, max(found.values())
            if best >= voting.DECISIVE:
                break
        strengths = {id_: score / best for id_, score in scores.items()}
        rivals = [id_ for id_, strength in strengths.items() if strength >= _RIVAL]
        rivals = list(dict.fromkeys(rivals + voting.twins(connection, rivals[0]))) if rivals else []
        if len(rivals) > 1:
            page_of = partial(_stored_page, connection, folder, page.source.password)
            wrong = twins.wrong_characters(connection, rivals, scan, page_of)
            for id_ in rivals:
                voted = strengths.get(id_, 0)
                strengths[id_] = (
                    _strength(wrong[id_], voted) if id_ in wrong else max(voted, _RIVAL)
                )
        return _named(connection, dict.fromkeys(alike, _BY_LAYOUT_ALONE) | strengths)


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


def _strength(wrong_characters: float, by_votes: float) -> float:
    # A page that lies otherwise in its frame misfits all over, so its votes must still count.
    floor = _RIVAL + 0.2 * by_votes * math.tanh(max(wrong_characters - 100, 0) / 100)
    return floor + (1 - floor) / (1 + wrong_characters / 3)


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
