"""From format 2 to 3, with what the index already holds. No original is read, nor its password."""

from sqlite3 import Connection

from scanproof.archive import postings, schema, tables


def from_format_2(connection: Connection) -> None:
    """Within the caller's transaction, so a crash leaves the old format."""
    connection.execute("ALTER TABLE documents ADD COLUMN name BLOB")
    connection.create_function("reversed_path", 1, tables.reversed_path)
    connection.execute(
        "UPDATE documents SET name = reversed_path(json_extract(record, '$.file')) "
        "WHERE json_valid(record)"
    )
    connection.execute(schema.NAMES)
    connection.execute(schema.UNINDEXED)
    tables.list_unindexed(connection)
    _drop_layout_keys(connection)
    _list_landmarks(connection)
    _add_phrases(connection)


def read_as_it_is(connection: Connection) -> None:
    """Where it cannot be written to, as on a disc."""
    connection.execute(f"CREATE TEMP VIEW unindexed AS {tables.WITHOUT_PAGES}")


def boxes_of_format_2(paragraphs: bytes) -> bytes:
    """Each had 8 more bytes, for what follows from its box."""
    return b"".join(paragraphs[at : at + 8] for at in range(0, len(paragraphs), 16))


def _drop_layout_keys(connection: Connection) -> None:
    """By a copy of the table, since SQLite 3.24 drops no column."""
    connection.execute("DROP INDEX pages_by_document")
    connection.execute("ALTER TABLE pages RENAME TO old_pages")
    for statement in schema.PAGES:
        connection.execute(statement)
    # So that the ids of pages that were removed are not given out again.
    connection.execute("UPDATE sqlite_sequence SET name = 'pages' WHERE name = 'old_pages'")
    connection.create_function("boxes", 1, boxes_of_format_2)
    connection.execute(
        "INSERT INTO pages "
        "SELECT id, sha256, position, is_blank, checksum, boxes(paragraphs) FROM old_pages"
    )
    connection.execute("DROP TABLE old_pages")


def _list_landmarks(connection: Connection) -> None:
    """Format 2 kept only a page's surest keys with it. They stay in front."""
    query = f"SELECT {postings.PAGE}, group_concat(posting) FROM postings GROUP BY 1"
    for page, text in connection.execute(query):
        own = {int(posting) >> postings.KEY_SHIFT: int(posting) for posting in text.split(",")}
        keys = tables.keys(connection, page)
        for key in postings.unpacked(keys):
            own.pop(key, None)
        tables.set_keys(connection, page, keys + postings.packed_keys(list(own.values())))


def _add_phrases(connection: Connection) -> None:
    from scanproof.archive.indexing import phrase_postings  # NumPy is slow to load

    # They are sorted apart first, since a tree takes them many times faster in order.
    connection.execute("CREATE TEMP TABLE phrases (posting INTEGER)")
    for page, words in tables.all_words(connection):
        own = postings.on_page(phrase_postings(words), page)
        connection.executemany("INSERT INTO phrases VALUES (?)", zip(own))
        tables.set_keys(connection, page, tables.keys(connection, page) + postings.packed_keys(own))
        query = "UPDATE pages SET checksum = checksum + ? WHERE id = ?"
        connection.execute(query, [postings.checksum(own), page])
    connection.execute("INSERT INTO postings SELECT posting FROM phrases ORDER BY posting")
    connection.execute("DROP TABLE phrases")
