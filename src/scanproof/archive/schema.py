"""The tables of the archive's database. Those that a migration makes too have a name."""

# Never reusing an id means that a search which overlaps a removal cannot name the wrong page.
PAGES = (
    """CREATE TABLE pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL, position INTEGER NOT NULL,
        is_blank INTEGER NOT NULL, checksum INTEGER NOT NULL, paragraphs BLOB NOT NULL)""",
    "CREATE INDEX pages_by_document ON pages (sha256)",
)
NAMES = "CREATE INDEX documents_by_name ON documents (name)"
UNINDEXED = "CREATE TABLE unindexed (sha256 TEXT PRIMARY KEY)"  # which `rebuild` could not read
STATEMENTS = (
    "CREATE TABLE documents (sha256 TEXT PRIMARY KEY, record TEXT NOT NULL, name BLOB)",
    NAMES,
    *PAGES,
    "CREATE TABLE fine_print (page INTEGER PRIMARY KEY, keys BLOB, signs BLOB)",
    "CREATE TABLE tokens (page INTEGER PRIMARY KEY, words BLOB NOT NULL)",
    "CREATE TABLE postings (posting INTEGER PRIMARY KEY)",
    "CREATE TABLE unsettled (sha256 TEXT PRIMARY KEY)",  # whose files lag behind their rows
    UNINDEXED,
)
