"""Telling a file's format from its first bytes, and finding the documents in a folder."""

import os
import re
import uuid
from collections.abc import Iterator
from enum import Enum
from pathlib import Path, PurePosixPath

_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0\0|....jP  |\xff\x4f\xff\x51"
    rb"|....ftyp(hei|hev|mif|msf)",
    re.DOTALL,
)
DOCUMENT_SUFFIXES = re.compile(
    r"\.(pdf|jpe?g|png|tiff?|hei[cf]|webp|bmp|jp2|jb2|jbig2|docx|odt)", re.I
)
_CONTAINER_SUFFIXES = re.compile(r"\.(zip|7z|rar|tar|t?gz|bz2|xz|eml|msg|mbox|p7m|asice)", re.I)
_CONTAINER = re.compile(
    rb"PK\x03\x04|7z\xbc\xaf|Rar!|\x1f\x8b|(Received|Return-Path|MIME-Version|Delivered-To):"
)
_MAIL = re.compile(rb"(\xef\xbb\xbf)?(From |[A-Za-z][\w-]*:)")
_MAIL_HEADER = re.compile(rb"^(Received|Return-Path|MIME-Version|Delivered-To|From):", re.I | re.M)
# Documents that cannot be read, and so must be named in an error.
_UNREAD_SUFFIXES = re.compile(r"\.(doc|rtf|pages|o?xps|djvu?|gif|avif|jxl|p[bgnp]m)", re.I)
_HEADER_BYTES = 1024  # viewers accept this much junk before a PDF's header


class Format(Enum):
    PDF = "PDF"
    IMAGE = "image"
    JBIG2 = "JBIG2"
    OFFICE = "DOCX or ODT"


class Container(Enum):
    """Those that can be unpacked."""

    ZIP = "zip"
    MAIL = "mail"
    OUTLOOK_MAIL = "Outlook mail"


def container_of(path: Path) -> Container | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            start = file.read(_HEADER_BYTES)
        is_a_mail = _MAIL.match(start) and (
            _MAIL_HEADER.search(start) or path.suffix.lower() == ".eml"
        )
        if is_a_mail:
            return Container.MAIL
        if start.startswith(b"PK\3\4") and not format_of(path) and is_a_container(path):
            return Container.ZIP
    except OSError:  # opening it as a document says why
        return None
    is_compound = start.startswith(b"\xd0\xcf\x11\xe0")
    return Container.OUTLOOK_MAIL if is_compound and path.suffix.lower() in (".msg", "") else None


def format_of(path: Path) -> Format | None:
    with path.open("rb") as file:
        start = file.read(_HEADER_BYTES)
    if _IMAGE.match(start):
        return Format.IMAGE
    if start.startswith(b"\x97JB2\r\n\x1a\n"):
        return Format.JBIG2
    if start.startswith(b"PK\3\4"):
        return Format.OFFICE if _is_text_document(path, start) else None
    return Format.PDF if b"%PDF-" in start else None


def is_a_container(path: Path) -> bool:
    """A file that may hold documents. A spreadsheet is a zip only in its make."""
    with path.open("rb") as file:
        is_packed = _CONTAINER.match(file.read(_HEADER_BYTES)) and path.suffix.lower() != ".xlsx"
    return bool(is_packed or _CONTAINER_SUFFIXES.fullmatch(path.suffix))


def documents_in(folder: Path, leave_out: Path | None = None) -> tuple[list[Path], int]:
    """The documents below a folder, with page 2 before page 10, and the number of other files.

    Whatever may be or hold a document is listed, so that it is checked or gives an error.
    `leave_out` is a file or a folder that does not count as either.
    """
    files = list(_files_below(folder))
    if leave_out and not folder.resolve().is_relative_to(left_out := leave_out.resolve()):
        files = [path for path in files if not _real(path).is_relative_to(left_out)]
    found = [path for path in files if is_meant_as_document(path)]
    return sorted(found, key=natural_order), len(files) - len(found)


def _files_below(folder: Path) -> Iterator[Path]:
    """Linked folders are followed last, so each folder is read once and by its own name."""
    seen: set[Path] = set()
    tops = [folder]
    closed: list[OSError] = []
    for top in tops:
        for at, folders, names in os.walk(top, True, closed.append):
            if (real := _real(Path(at))) in seen:
                folders.clear()
                continue
            seen.add(real)
            tops += (Path(at, name) for name in sorted(folders) if Path(at, name).is_symlink())
            yield from (Path(at, name) for name in names)
    yield from (Path(error.filename) for error in closed)  # to be reported, and not passed over


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a link to itself


def is_meant_as_document(path: Path) -> bool:
    if path.name.startswith(("._", "~$")):  # macOS's and Word's companions of a real file
        return False
    try:
        # A broken file with a document's name must be reported, not skipped.
        return bool(
            DOCUMENT_SUFFIXES.fullmatch(path.suffix)
            or _UNREAD_SUFFIXES.fullmatch(path.suffix)
            or path.is_dir()
            or not path.exists()  # a link to a folder on a drive that is not there, perhaps
            or (path.is_file() and (format_of(path) or is_a_container(path) or container_of(path)))
        )
    except OSError:
        return True


def stored_name(name: str) -> str:
    """A name of our own, with the start and the suffix that say whether it is a document."""
    known = re.fullmatch(r"(\._|~\$)?.*?(\.[A-Za-z0-9]{1,5})?", PurePosixPath(name).name, re.S)
    start, suffix = known.groups("") if known else ("", "")
    return f"{start}{uuid.uuid4().hex}{suffix}"


def _is_text_document(path: Path, start: bytes) -> bool:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            return bool({"word/document.xml", "content.xml"} & set(archive.namelist()))
    except zipfile.BadZipFile:  # cut off; the first entry still tells what it was
        return bool(re.search(rb"Content_Types|_rels/|word/|opendocument", start))


def natural_order(path: Path | str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", str(path).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
