"""Reading and writing the rows of the archive's database."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection

from scanproof.archive.entries import PAGE_BITS, PLACE_BITS, PageIndex
from scanproof.errors import ArchiveError
from scanproof.results import Archived

_BY_PAGE = ("fine_print", "tokens")
_WITH_TOKENS = "SELECT sha256, position, words FROM pages JOIN tokens ON id = page"
_PRIME = 65_521
_PAGE = f"posting >> {PLACE_BITS} & {2**PAGE_BITS - 1}"


def record(connection: Connection, sha256: str) -> Archived | None:
    row = connection.execute("SELECT record FROM documents WHERE sha256 = ?", [sha256]).fetchone()
    return row and Archived.model_validate_json(row[0])


def records(connection: Connection, hashes: Iterable[str] | None = None) -> list[Archived]:
    """In the order in which they were added."""
    chosen = "" if hashes is None else "WHERE sha256 IN (SELECT value FROM json_each(?))"
    values = [] if hashes is None else [json.dumps(list(hashes))]
    rows = connection.execute(f"SELECT record FROM documents {chosen} ORDER BY rowid", values)
    return [Archived.model_validate_json(text) for (text,) in rows]


def put_record(connection: Connection, record: Archived) -> None:
    connection.execute(
        "INSERT INTO documents VALUES (?, ?) "
        "ON CONFLICT (sha256) DO UPDATE SET record = excluded.record",
        [record.sha256, record.model_dump_json()],
    )


def blankness(connection: Connection, sha256: str) -> list[bool]:
    """One entry for each page that is in the index."""
    query = "SELECT is_blank FROM pages WHERE sha256 = ? ORDER BY position"
    return [bool(is_blank) for (is_blank,) in connection.execute(query, [sha256])]


def tokens(connection: Connection, sha256: str) -> dict[int, bytes]:
    """Of the pages that have print, by their position."""
    rows = connection.execute(f"{_WITH_TOKENS} WHERE sha256 = ? AND NOT is_blank", [sha256])
    return {position: zlib.decompress(words, -9) for _, position, words in rows}


def all_tokens(connection: Connection) -> Iterator[tuple[str, int, bytes]]:
    for sha256, position, words in connection.execute(_WITH_TOKENS):
        yield sha256, position, zlib.decompress(words, -9)


def put_pages(connection: Connection, sha256: str, pages: Sequence[PageIndex]) -> None:
    postings: list[int] = []
    for position, page in enumerate(pages):
        number = connection.execute(
            "INSERT INTO pages VALUES (NULL, ?, ?, ?, 0, ?, ?)",
            [sha256, position, page.is_blank, page.layout_key, page.paragraphs],
        ).lastrowid
        assert number
        if number >> PAGE_BITS:
            cause = f"an archive takes at most {2**PAGE_BITS - 1:,} pages"
            raise ArchiveError(cause, "Start another one.")
        own = [posting | number << PLACE_BITS for posting in page.postings]
        checksum = sum(posting % _PRIME for posting in own)
        connection.execute("UPDATE pages SET checksum = ? WHERE id = ?", [checksum, number])
        connection.execute(
            "INSERT INTO fine_print VALUES (?, ?, ?)", [number, page.surest_keys, page.fine_print]
        )
        connection.execute(
            "INSERT INTO tokens VALUES (?, ?)", [number, zlib.compress(page.tokens, wbits=-9)]
        )
        postings += own
    query = "INSERT INTO postings SELECT value FROM json_each(?)"
    connection.execute(query, [json.dumps(sorted(postings))])


def delete_pages(connection: Connection, sha256: str) -> None:
    # A document's pages are added together, so their ids are a range.
    query = "SELECT min(id), max(id) FROM pages WHERE sha256 = ?"
    span = connection.execute(query, [sha256]).fetchone()
    if span[0] is not None:
        connection.execute(f"DELETE FROM postings WHERE ({_PAGE}) BETWEEN ? AND ?", span)
        for table in _BY_PAGE:
            connection.execute(f"DELETE FROM {table} WHERE page BETWEEN ? AND ?", span)
        connection.execute("DELETE FROM pages WHERE id BETWEEN ? AND ?", span)


def clear_index(connection: Connection, kept: Iterable[str]) -> None:
    """Of every document but those with these hashes."""
    query = "DELETE FROM pages WHERE sha256 NOT IN (SELECT value FROM json_each(?))"
    connection.execute(query, [json.dumps(list(kept))])
    connection.execute(f"DELETE FROM postings WHERE ({_PAGE}) NOT IN (SELECT id FROM pages)")
    for table in _BY_PAGE:
        connection.execute(f"DELETE FROM {table} WHERE page NOT IN (SELECT id FROM pages)")


def unindexed(connection: Connection) -> int:
    query = "SELECT count(*) FROM documents WHERE sha256 NOT IN (SELECT sha256 FROM pages)"
    return int(connection.execute(query).fetchone()[0])


def index_is_sound(connection: Connection) -> bool:
    (agrees,) = connection.execute(
        f"""SELECT (SELECT total(checksum) FROM pages)
                   = (SELECT total(posting % {_PRIME}) FROM postings)
               AND (SELECT total(id) FROM pages) = (SELECT total(page) FROM fine_print)
               AND (SELECT total(id) FROM pages) = (SELECT total(page) FROM tokens)"""
    ).fetchone()
    return bool(agrees) and is_whole(connection)


def is_whole(connection: Connection) -> bool:
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
