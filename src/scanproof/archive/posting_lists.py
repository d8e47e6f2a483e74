"""The postings of many keys, as arrays."""

import json
from sqlite3 import Connection

import numpy as np

from scanproof.archive.postings import KEY_SHIFT, PAGE_BITS, PLACE_BITS
from scanproof.pixels import Array

_OF_KEY = f"posting BETWEEN value << {KEY_SHIFT} AND value << {KEY_SHIFT} | {2**KEY_SHIFT - 1}"


def read(connection: Connection, keys: Array, most: int) -> Array:
    """Up to `most` postings of each key, from the newest page back."""
    query = f"""SELECT group_concat((SELECT group_concat(posting) FROM (
        SELECT posting FROM postings WHERE {_OF_KEY} ORDER BY posting DESC LIMIT ?
    ))) FROM json_each(?)"""
    (text,) = connection.execute(query, [most, json.dumps(keys.tolist())]).fetchone()
    return np.fromstring(text or "", np.int64, sep=",")


def keys_of(postings: Array) -> Array:
    return np.asarray(postings >> KEY_SHIFT)


def pages_of(postings: Array) -> Array:
    return np.asarray(postings >> PLACE_BITS & 2**PAGE_BITS - 1)


def places_of(postings: Array) -> Array:
    return np.asarray(postings & 2**PLACE_BITS - 1)
