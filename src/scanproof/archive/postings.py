"""The inverted index. A posting is one integer: a key, its page, and where on that page it lies.

It is the row id of its table, so a search reads only the tree pages that it needs. The keys of
landmarks count up from 0, and those of phrases down from -1.
"""

import json
import struct
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

PAGE_BITS, PLACE_BITS = 24, 10
KEY_SHIFT = PAGE_BITS + PLACE_BITS
PRIME = 65_521
PAGE = f"(posting >> {PLACE_BITS} & {2**PAGE_BITS - 1})"  # in SQL, as is the next
SUMMAND = f"abs(posting) % {PRIME}"
_OWN = f"""FROM json_each(?) CROSS JOIN postings
    ON posting BETWEEN value AND value | {2**PLACE_BITS - 1}"""


def on_page(postings: Iterable[int], page: int) -> list[int]:
    return [posting | page << PLACE_BITS for posting in postings]


def checksum(postings: Iterable[int]) -> int:
    """As SUMMAND adds up."""
    return sum(abs(posting) % PRIME for posting in postings)


def insert(connection: Connection, postings: Iterable[int]) -> None:
    query = "INSERT INTO postings SELECT value FROM json_each(?)"
    connection.execute(query, [json.dumps(sorted(postings))])


def delete(connection: Connection, page: int, keys: bytes) -> None:
    query = f"DELETE FROM postings WHERE posting IN (SELECT posting {_OWN})"
    connection.execute(query, [_firsts(page, keys)])


def stored_checksum(connection: Connection, page: int, keys: bytes) -> int:
    query = f"SELECT total({SUMMAND}) {_OWN}"
    return int(connection.execute(query, [_firsts(page, keys)]).fetchone()[0])


def packed_keys(postings: Sequence[int]) -> bytes:
    """A page keeps these, so that its postings can be found without reading all the others."""
    return struct.pack(f"<{len(postings)}i", *(posting >> KEY_SHIFT for posting in postings))


def unpacked(keys: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(keys) // 4}i", keys)


def _firsts(page: int, keys: bytes) -> str:
    return json.dumps(on_page((key << KEY_SHIFT for key in unpacked(keys)), page))
