"""Browsing the archive, and withdrawing and removing its originals."""

from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Query
from fastapi.responses import FileResponse

from scanproof.documents.formats import DOCUMENT_SUFFIXES
from scanproof.results import Archived
from scanproof.web.lookups import Running, problems

router = APIRouter(prefix="/api/archive", tags=["archive"], responses=problems(400, 404))


def _originals(runner: Running) -> list[Archived]:
    is_there = any(runner.archive.folder.glob("*"))
    return runner.archive.documents() if is_there else []


def _original(runner: Running, sha256: Annotated[str, Path(pattern="^[0-9a-f]{64}$")]) -> Archived:
    if record := next((own for own in _originals(runner) if own.sha256 == sha256), None):
        return record
    raise HTTPException(404, "The archive has no such original.")


Original = Annotated[Archived, Depends(_original)]


@router.get("")
def list_originals(
    runner: Running,
    name: Annotated[str, Query(description="A part of the name.")] = "",
    skip: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[Archived]:
    """The newest first."""
    matching = [own for own in _originals(runner) if name.casefold() in own.file.casefold()]
    return matching[::-1][skip : skip + limit]


@router.get("/{sha256}/file", response_class=FileResponse)
def download_original(runner: Running, original: Original) -> FileResponse:
    if not (path := runner.archive.stored_copy(original)).is_file():
        raise HTTPException(404, "The stored copy is gone. Add the file again.")
    added_as = PureWindowsPath(original.file)
    name = added_as.name + original.suffix * (not DOCUMENT_SUFFIXES.fullmatch(added_as.suffix))
    return FileResponse(path, filename=name, media_type="application/octet-stream")


@router.put("/{sha256}/withdrawn")
def withdraw_original(
    runner: Running, original: Original, withdrawn: Annotated[bool, Body(embed=True)]
) -> Archived:
    """A scan of a withdrawn original is `superseded`."""
    return (runner.archive.withdraw if withdrawn else runner.archive.reinstate)(original.sha256)


@router.delete("/{sha256}", status_code=204)
def remove_original(runner: Running, original: Original) -> None:
    runner.archive.remove(original.sha256)
