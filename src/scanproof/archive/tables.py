"""Reading and writing the rows of the archive's database."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection

from scanproof.archive import postings
from scanproof.archive.entries import PageIndex
from scanproof.errors import ArchiveError
from scanproof.results import Archived

WITHOUT_PAGES = "SELECT sha256 FROM documents WHERE sha256 NOT IN (SELECT sha256 FROM pages)"
_BY_PAGE = ("fine_print", "tokens")


def record(connection: Connection, sha256: str) -> Archived | None:
    row = connection.execute("SELECT record FROM documents WHERE sha256 = ?", [sha256]).fetchone()
    return row and Archived.model_validate_json(row[0])


def records(connection: Connection, hashes: Iterable[str] | None = None) -> list[Archived]:
    """In the order in which they were added."""
    if hashes is None:
        return _records(connection, "1")
    chosen = json.dumps(list(hashes))
    return _records(connection, "sha256 IN (SELECT value FROM json_each(?))", chosen)


def each_record(connection: Connection) -> Iterator[Archived]:
    """A few are read at a time, and no lock is held in between."""
    following = "SELECT sha256 FROM documents WHERE sha256 > ? ORDER BY sha256 LIMIT 50"
    last = ""
    while part := _records(connection, f"sha256 IN ({following})", last):
        yield from part
        last = max(record.sha256 for record in part)


def records_by_hash(connection: Connection, start: str) -> list[Archived]:
    return _records(connection, "sha256 BETWEEN ? AND ?", start, start + "g")


def records_by_path(connection: Connection, end: str) -> list[Archived]:
    """Those whose path ends so, with either kind of separator."""
    start = reversed_path(end)
    return _records(connection, "name BETWEEN ? AND ?", start, start + b"\xff")


def reversed_path(path: str) -> bytes:
    """The file's name first, so that an index finds a path by its end."""
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    return "".join(f"{part}/" for part in parts[::-1]).encode("utf-8", "surrogatepass")


def _records(connection: Connection, condition: str, *values: object) -> list[Archived]:
    query = f"SELECT record FROM documents WHERE {condition} ORDER BY rowid"
    return [Archived.model_validate_json(text) for (text,) in connection.execute(query, values)]


def put_record(connection: Connection, record: Archived) -> None:
    connection.execute(
        "INSERT INTO documents VALUES (?, ?, ?) "
        "ON CONFLICT (sha256) DO UPDATE SET record = excluded.record, name = excluded.name",
        [record.sha256, record.model_dump_json(), reversed_path(record.file)],
    )


def blankness(connection: Connection, sha256: str) -> list[bool]:
    """One entry for each page that is in the index."""
    query = "SELECT is_blank FROM pages WHERE sha256 = ? ORDER BY position"
    return [bool(is_blank) for (is_blank,) in connection.execute(query, [sha256])]


def tokens(connection: Connection, sha256: str) -> dict[int, bytes]:
    """Of the pages that have print, by their position."""
    query = """SELECT position, words FROM pages JOIN tokens ON id = page
        WHERE sha256 = ? AND NOT is_blank"""
    return {position: _inflated(own) for position, own in connection.execute(query, [sha256])}


def words(connection: Connection, page: int) -> bytes:
    row = connection.execute("SELECT words FROM tokens WHERE page = ?", [page]).fetchone()
    return _inflated(row[0]) if row else b""


def all_words(connection: Connection) -> Iterator[tuple[int, bytes]]:
    for page, own in connection.execute("SELECT page, words FROM tokens"):
        yield page, _inflated(own)


def _inflated(data: bytes) -> bytes:
    return zlib.decompress(data, -9)


def keys(connection: Connection, page: int) -> bytes:
    row = connection.execute("SELECT keys FROM fine_print WHERE page = ?", [page]).fetchone()
    return row[0] if row else b""


def set_keys(connection: Connection, page: int, packed: bytes) -> None:
    connection.execute("UPDATE fine_print SET keys = ? WHERE page = ?", [packed, page])


def put_pages(connection: Connection, sha256: str, pages: Sequence[PageIndex]) -> None:
    added: list[int] = []
    for position, page in enumerate(pages):
        number = connection.execute(
            "INSERT INTO pages VALUES (NULL, ?, ?, ?, 0, ?)",
            [sha256, position, page.is_blank, page.paragraphs],
        ).lastrowid
        assert number
        if number >> postings.PAGE_BITS:
            cause = f"an archive takes at most {2**postings.PAGE_BITS - 1:,} pages"
            raise ArchiveError(cause, "Start another one.")
        own = postings.on_page(page.postings, number)
        query = "UPDATE pages SET checksum = ? WHERE id = ?"
        connection.execute(query, [postings.checksum(own), number])
        connection.execute(
            "INSERT INTO fine_print VALUES (?, ?, ?)",
            [number, postings.packed_keys(own), page.fine_print],
        )
        connection.execute(
            "INSERT INTO tokens VALUES (?, ?)", [number, zlib.compress(page.tokens, wbits=-9)]
        )
        added += own
    postings.insert(connection, added)
    connection.execute("DELETE FROM unindexed WHERE sha256 = ?", [sha256])


def delete_pages(connection: Connection, sha256: str) -> None:
    query = "SELECT id FROM pages WHERE sha256 = ?"
    for (page,) in connection.execute(query, [sha256]).fetchall():
        postings.delete(connection, page, keys(connection, page))
        for table in _BY_PAGE:
            connection.execute(f"DELETE FROM {table} WHERE page = ?", [page])
    for table in ("pages", "unindexed"):
        connection.execute(f"DELETE FROM {table} WHERE sha256 = ?", [sha256])


def clear_index(connection: Connection, kept: Iterable[str]) -> None:
    """Of every document but those with these hashes."""
    query = "DELETE FROM pages WHERE sha256 NOT IN (SELECT value FROM json_each(?))"
    connection.execute(query, [json.dumps(list(kept))])
    connection.execute(f"DELETE FROM postings WHERE {postings.PAGE} NOT IN (SELECT id FROM pages)")
    for table in _BY_PAGE:
        connection.execute(f"DELETE FROM {table} WHERE page NOT IN (SELECT id FROM pages)")


def unindexed(connection: Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM unindexed").fetchone()[0])


def list_unindexed(connection: Connection) -> None:
    """Ahead of time, since to find them every document is read."""
    connection.execute("DELETE FROM unindexed")
    connection.execute(f"INSERT INTO unindexed {WITHOUT_PAGES}")


def has_its_postings(connection: Connection, sha256: str) -> bool:
    rows = connection.execute("SELECT id, checksum FROM pages WHERE sha256 = ?", [sha256])
    return all(
        postings.stored_checksum(connection, page, keys(connection, page)) == checksum
        for page, checksum in rows
    )


def index_is_sound(connection: Connection) -> bool:
    (agrees,) = connection.execute(
        f"""SELECT (SELECT total(checksum) FROM pages)
                   = (SELECT total({postings.SUMMAND}) FROM postings)
               AND (SELECT total(id) FROM pages) = (SELECT total(page) FROM fine_print)
               AND (SELECT total(id) FROM pages) = (SELECT total(page) FROM tokens)"""
    ).fetchone()
    return bool(agrees) and is_whole(connection)


def is_whole(connection: Connection) -> bool:
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
