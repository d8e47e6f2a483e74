"""A user's own images with masks: a folder, or an LMDB in DocTamper's layout."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from scanproof.documents import stored
from scanproof.documents.formats import documents_in
from scanproof.documents.source import Page, Source
from scanproof.errors import ScanproofError
from scanproof.pixels import Mask
from scanproof.tampering.traces import Traces

_LAYOUTS = "Give a folder with images/ and masks/, one with NAME.jpg and NAME_mask.png, or an LMDB."


class Labelled:
    """Masks lie on the pixels as they are stored. An image without one is genuine."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database = None
        self._pairs: list[tuple[Path, Path | None]] = []
        if (folder / "data.mdb").is_file():
            if not find_spec("lmdb"):
                raise ScanproofError(f"{folder} is an LMDB", "Install scanproof's `train` extra.")
            import lmdb

            try:
                self._database = lmdb.open(str(folder), readonly=True, lock=False)
                self._count = int(self._stored("num-samples"))
            except (lmdb.Error, ValueError) as error:
                raise ScanproofError(f"{folder} is a damaged LMDB", "Copy it again.") from error
        else:
            self._pairs = _pairs_in(folder)
            self._count = len(self._pairs)
        if self._count < 1:
            raise ScanproofError(f"{folder} holds no images with masks", _LAYOUTS)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> tuple[Traces, Mask]:
        with self._files(index) as (image, mask):
            page = stored.of_image_file(Page(image, 0))
            labels = stored.of_image_file(Page(mask, 0)).picture if mask else 0 * page.picture
        labels = labels.max(axis=2) if labels.ndim == 3 else labels
        if labels.shape != page.picture.shape[:2]:
            raise ScanproofError(f"{image.name} and its mask differ in size", "Make them the same.")
        # Some sets mark edits with 1 and some with 255.
        edited = labels > labels.max() // 2
        return Traces.of(page.picture, page.quantised), edited.astype(np.uint8)

    @contextmanager
    def _files(self, index: int) -> Iterator[tuple[Source, Source | None]]:
        if not self._database:
            image, mask = self._pairs[index]
            yield Source(str(image), image), Source(str(mask), mask) if mask else None
            return
        with tempfile.TemporaryDirectory() as scratch:
            keys = f"image-{index:09}", f"label-{index:09}"
            for key in keys:
                Path(scratch, key).write_bytes(self._stored(key))
            first, second = (Source(f"{key} in {self._folder}", Path(scratch, key)) for key in keys)
            yield first, second

    def _stored(self, key: str) -> bytes:
        assert self._database
        with self._database.begin() as transaction:
            if (value := transaction.get(key.encode())) is None:
                cause = f"the LMDB {self._folder} has no {key}"
                raise ScanproofError(
                    cause, "It needs num-samples, image-%09d and label-%09d from 0."
                )
            return bytes(value)


def _pairs_in(folder: Path) -> list[tuple[Path, Path | None]]:
    """Empty if there is no mask at all."""
    images, masks = [], {}
    for path in documents_in(folder)[0]:
        *parents, _ = parts = path.relative_to(folder).with_suffix("").parts
        roles = {parent.lower() for parent in parents}
        name = "/".join(p for p in parts if p.lower() not in ("images", "masks")).lower()
        if "masks" in roles or name.endswith("_mask"):
            masks[name.removesuffix("_mask")] = path
        elif path.suffix.lower() not in (".pdf", ".docx", ".odt"):
            images.append((name, path))
    if strays := masks.keys() - {name for name, _ in images}:
        raise ScanproofError(f"the mask {masks[min(strays)]} has no image", _LAYOUTS)
    return [(path, masks.get(name)) for name, path in images] if masks else []
