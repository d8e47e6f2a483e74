"""DOCX and ODT files, turned into PDF by LibreOffice."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from scanproof import limits
from scanproof.documents.source import Source
from scanproof.documents.stored_fields import copy_with_stored_fields, is_a_text_part
from scanproof.errors import LimitError, UnreadableError
from scanproof.processes import kill_with_children

_EXPORT_INSTEAD = "Export it as a PDF from your word processor."
_MAX_XML_BYTES = 200 * 1024**2
_TRACKED_CHANGE = re.compile(r"<w:(ins|del|moveFrom|moveTo) |<text:changed-region")
_FONT_NAME = re.compile(r'(?:w:ascii|style:font-name)="([^"]+)"')
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Writer/Content/Update", "Link", "0"),  # never, by sw/inc/linkenum.hxx; 2 is always
)


def converted(source: Source, scratch: Path) -> tuple[Source, tuple[str, ...], bool]:
    """It as a PDF in `scratch`, how that may differ from a printout, and if fonts were missing."""
    program = libreoffice()
    if not program:
        cause = f"{source.name} is a word-processor file, and LibreOffice is not installed"
        raise UnreadableError(cause, "Install LibreOffice, or export the file as a PDF.")
    folder = Path(tempfile.mkdtemp(dir=scratch))
    # A copy, since LibreOffice leaves a lock file beside what it opens.
    copy = folder / ("document.docx" if is_docx(source) else "document.odt")
    markup = _copied(source, copy)
    profile = _locked_down_profile(folder / "profile")
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    _run(source, [program, *options, "--convert-to", "pdf", "--outdir", str(folder), str(copy)])
    pdf = copy.with_suffix(".pdf")
    if not pdf.exists():
        raise UnreadableError(f"LibreOffice could not convert {source.name}", _EXPORT_INSTEAD)
    notes = [f"{source.name} was laid out by LibreOffice, which may break lines differently."]
    if _TRACKED_CHANGE.search(markup):
        notes.append(f"{source.name} has tracked changes, and was compared with them showing.")
    if fonts := _missing_fonts(pdf, markup):
        notes.append(f"Fonts that {source.name} names are missing, and were substituted: {fonts}.")
    return replace(source, path=pdf), tuple(notes), bool(fonts)


def libreoffice() -> str | None:
    """The program's path. On Windows and macOS its installers do not add it to the PATH."""
    windows = (os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)"))
    macos = ("/Applications", os.path.expanduser("~/Applications"))  # noqa: PTH111 (never raises)
    folders = [
        *map(Path, os.get_exec_path()),
        *(Path(root, "LibreOffice/program") for root in windows if root),
        *(Path(root, "LibreOffice.app/Contents/MacOS") for root in macos),
        *sorted(Path("/opt").glob("libreoffice*/program"), reverse=True),
    ]
    names = ["soffice.exe"] if sys.platform == "win32" else ["soffice", "libreoffice"]
    # By whole paths, or Windows would look in the working folder first, among received files.
    programs = (str(folder / n) for folder in folders if folder.is_absolute() for n in names)
    return next(filter(None, map(shutil.which, programs)), None)


def is_docx(source: Source) -> bool:
    with _opened(source) as archive:
        return "word/document.xml" in archive.namelist()


def _copied(source: Source, copy: Path) -> str:
    """The markup of its text and styles."""
    with _opened(source) as archive:
        names = r"(word/)?(document|content|styles)\.xml"
        parts = [part for part in archive.infolist() if re.fullmatch(names, part.filename)]
        texts = [p for p in archive.infolist() if p in parts or is_a_text_part(p.filename)]
        xml, whole = (sum(part.file_size for part in own) for own in (texts, archive.infolist()))
        if xml > _MAX_XML_BYTES or whole > limits.MAX_FILE_BYTES:
            raise LimitError(f"{source.name} is too long to convert", _EXPORT_INSTEAD)
        copy_with_stored_fields(archive, copy)
        return b"".join(map(archive.read, parts)).decode(errors="replace")


@contextmanager
def _opened(source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source.path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error) as error:
        raise UnreadableError(f"{source.name} is damaged or cut off", _EXPORT_INSTEAD) from error


def _locked_down_profile(folder: Path) -> Path:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{group}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for group, name, value in _SETTINGS
    )
    (folder / "user").mkdir(parents=True)
    (folder / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return folder


def _run(source: Source, command: list[str]) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        try:
            process.wait(limits.MAX_CONVERSION_SECONDS)
        except subprocess.TimeoutExpired as error:
            kill_with_children(process.pid)  # soffice is a launcher, and its child does the work
            cause = f"converting {source.name} took over {limits.MAX_CONVERSION_SECONDS} seconds"
            raise LimitError(cause, _EXPORT_INSTEAD) from error


def _missing_fonts(pdf: Path, markup: str) -> str:
    def plain(name: str) -> str:
        return re.sub(r"[\W\d]", "", name).casefold()

    lister = shutil.which("fc-list")  # knows of installed fonts that the text does not use
    installed = (
        subprocess.run([lister, ":", "family"], capture_output=True).stdout if lister else b""
    )
    known = plain(installed.decode(errors="replace")) + plain(
        b" ".join(re.findall(rb"/BaseFont ?/(\S+)", pdf.read_bytes())).decode("latin1")
    )
    return ", ".join(sorted({n for n in _FONT_NAME.findall(markup) if plain(n) not in known}))
