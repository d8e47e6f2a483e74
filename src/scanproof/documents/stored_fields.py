"""Keeping the stored text of fields that a word processor would fill in afresh, such as a date."""

import re
import shutil
import zipfile
from pathlib import Path

_TEXT_PARTS = re.compile(
    r"word/(document|header\d*|footer\d*|(foot|end)notes)\.xml|(content|styles)\.xml"
)
_WORD_FIELD = re.compile(
    rb'(<w:instrText[^>]*>\s*|w:instr="\s*)'
    rb"(?=(?:(?:CREATE|SAVE|PRINT)?DATE|(?:EDIT)?TIME|FILE(?:NAME|SIZE)|USER(?:NAME|INITIALS))\b)",
    re.IGNORECASE,
)
_ODF_FIELD = re.compile(
    rb"<(/?)text:(?:(?:creation-|modification-|print-)?(?:date|time)|file-name|author-name)"
    rb"(?: [^>]*?)?(/?)>"
)


def copy_with_stored_fields(given: zipfile.ZipFile, target: Path) -> None:
    """Of a DOCX or ODT file."""
    with zipfile.ZipFile(target, "w") as copy:
        for part in given.infolist():
            with given.open(part) as data, copy.open(part.filename, "w") as written:
                if is_a_text_part(part.filename):
                    written.write(_as_plain_text(data.read()))
                else:
                    shutil.copyfileobj(data, written)


def is_a_text_part(name: str) -> bool:
    return bool(_TEXT_PARTS.fullmatch(name))


def _as_plain_text(markup: bytes) -> bytes:
    # LibreOffice shows the stored result of a field whose name it does not know.
    return _ODF_FIELD.sub(rb"<\1text:span\2>", _WORD_FIELD.sub(rb"\1STORED", markup))
