"""The archive's SQLite file: its format, its transactions, and its failures in plain words.

It keeps SQLite's rollback journal and not a write-ahead log, which would not work on a shared
drive or on read-only media. Python uses the system's SQLite, so the SQL keeps to that of 3.24.
"""

import os
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from scanproof import limits
from scanproof.advice import Advice
from scanproof.archive import migration, schema
from scanproof.errors import ArchiveError, DamagedIndexError

FORMAT, _OLDEST_FORMAT = 3, 2
FILE_NAME = "archive.sqlite"
_APPLICATION_ID = 0x53435046  # "SCPF"
# SQLITE_ERROR also stands for what this build of SQLite cannot do, which is no fault of the file.
_BROKEN_SCHEMA = re.compile(r"no such (column|table: (?!json_|pragma_))|unsupported file format")


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    with _connected(folder, "rw") as connection:  # to roll back after a crash, where it may
        if not has_tables(connection, folder):
            raise absent(folder)
        if stored_format(connection) < FORMAT:
            _migrate_if_writable(connection)
        yield connection


@contextmanager
def writing(folder: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction, with every other writer kept out until it ends."""
    with _connected(folder, "rwc" if create else "rw") as connection:
        _begin(connection)
        if not has_tables(connection, folder):
            if not create:
                raise absent(folder)
            for statement in schema.STATEMENTS:
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
        _migrate(connection)
        yield connection
        connection.execute("COMMIT")


def stored_format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _begin(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA page_size = 1024")  # an added page touches hundreds of them
    connection.execute("PRAGMA cache_size = -128000")
    connection.execute("BEGIN IMMEDIATE")


def _migrate(connection: sqlite3.Connection) -> None:
    """Asked under the write lock, since another run may have just done it."""
    if stored_format(connection) < FORMAT:
        migration.from_format_2(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT}")


def _migrate_if_writable(connection: sqlite3.Connection) -> None:
    try:
        _begin(connection)
        _migrate(connection)
        connection.execute("COMMIT")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise
        connection.rollback()
        migration.read_as_it_is(connection)


def has_tables(connection: sqlite3.Connection, folder: Path) -> bool:
    application, version = connection.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version) == (0, 0):
        return False
    if application != _APPLICATION_ID:
        raise ArchiveError(f"{folder / FILE_NAME} belongs to another program", "Check the path.")
    if version > FORMAT:
        raise newer(folder, version)
    if version < _OLDEST_FORMAT:
        raise DamagedIndexError(f"the index of the archive {folder} has an older format")
    return True


def absent(folder: Path) -> ArchiveError:
    if next(folder.glob("originals/*/*"), None):
        return DamagedIndexError(f"the archive {folder} has lost its index")
    return ArchiveError(f"there is no archive in {folder}", Advice.MAKE_ARCHIVE)


def newer(folder: Path, version: int) -> ArchiveError:
    cause = f"the archive {folder} has format {version}, and this scanproof reads up to {FORMAT}"
    return ArchiveError(cause, "Upgrade scanproof.")


def file_mode(folder: Path) -> int:
    """For a new file: private, unless the folder of originals has been opened to others."""
    originals = folder / "originals"
    return originals.stat().st_mode & 0o666 if originals.exists() else 0o600


def uri(path: PurePath, mode: str) -> str:
    """With separators escaped too: SQLite refuses the host in `as_uri()` of a network share."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


@contextmanager
def _connected(folder: Path, mode: str) -> Iterator[sqlite3.Connection]:
    path = folder.absolute() / FILE_NAME
    try:
        if mode == "rw" and not path.exists():
            raise absent(folder)
        if mode == "rwc":  # SQLite would let everyone read it. Its journal takes this mode too
            with suppress(FileExistsError):
                path.touch(file_mode(folder), exist_ok=False)
        address, wait = uri(path, mode), limits.MAX_ARCHIVE_WAIT_SECONDS
        with closing(
            sqlite3.connect(address, timeout=wait, uri=True, isolation_level=None)
        ) as connection:
            yield connection
    except sqlite3.Error as error:
        raise _explained(folder, error) from error
    except zlib.error as error:
        raise _damaged(folder, error) from error
    except OSError as error:
        raise unusable(folder, error.strerror) from error


def unusable(folder: Path, reason: str | None) -> ArchiveError:
    cause = f"the archive {folder} cannot be used ({reason})"
    return ArchiveError(cause, "Check its permissions and free space; nothing in it was lost.")


def _explained(folder: Path, error: sqlite3.Error) -> ArchiveError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return ArchiveError(f"the archive {folder} is busy", "Try again when the other run ends.")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or _BROKEN_SCHEMA.match(str(error)):
        return _damaged(folder, error)
    return unusable(folder, str(error))


def _damaged(folder: Path, error: Exception) -> ArchiveError:
    return DamagedIndexError(f"the index of the archive {folder} is damaged ({error})")
