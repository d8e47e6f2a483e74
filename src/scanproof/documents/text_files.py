"""The text files that users write: tables of labels, and samples of a language."""

from pathlib import Path

from scanproof.errors import ScanproofError


def read_utf8(path: Path, most_characters: int, remedy: str) -> str:
    """Raises OSError if it cannot be opened."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most_characters)
    except UnicodeDecodeError as error:
        raise ScanproofError(f"{path} is not UTF-8 text", remedy) from error
    if "\0" in text:  # UTF-16 without a byte order mark
        raise ScanproofError(f"{path} is not UTF-8 text", remedy)
    return text
