"""Telling cheaply whether a page is blank or legible, and which pages it may belong with."""

import zlib

import cv2
import numpy as np

from scanproof.comparison.outcomes import Sketch
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout.blankness import has_a_word, is_blank, is_sharp
from scanproof.layout.ink import dark_ink, resized
from scanproof.layout.landmarks import quick_landmarks
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey

_FEWEST_PIXELS = 500_000  # a sheet at 75 dpi
_DESCRIPTOR_BYTES = 32
_FAR_BITS, _TIE_BITS = 50, 6
_MOST_TWINS = 24
_THUMBNAIL, _ONE_TEMPLATE = (96, 96), 0.4  # its size; a correlation
_LSH_INDEX = {"algorithm": 6, "table_number": 8, "multi_probe_level": 1}
_KEY_BITS = (
    18,
    24,
)  # up to 32 pages, and from 130; with short keys, long documents crowd each bucket


def sketch(page: Page) -> Sketch:
    picture = reading.render(page)
    image = sheet_sized(picture)
    is_drawn = not reading.is_a_scan(page)
    if is_drawn:  # it has no grain, so the palest print on it is print
        image = cv2.threshold(image, 250, 255, cv2.THRESH_BINARY)[1] if is_blank(image) else image
    descriptors = quick_landmarks(image).descriptors
    return Sketch(
        is_blank=(blank := is_blank(image)),
        has_a_word=blank and has_a_word(image),
        is_legible=is_drawn or (picture.size >= _FEWEST_PIXELS and is_sharp(dark_ink(image, 41))),
        descriptors=b"" if descriptors is None else descriptors.tobytes(),
        digest=zlib.crc32(np.ascontiguousarray(picture).data),
    )


def thumbnail(page: Grey) -> bytes:
    return cv2.resize(resized(page, 1 / 8), _THUMBNAIL, interpolation=cv2.INTER_AREA).tobytes()


def has_twins(thumbnails: list[bytes]) -> bool:
    """Whether any two of the pages may be from one template."""
    pages = np.array([np.frombuffer(own, np.uint8) for own in thumbnails], np.float32)
    detail = np.diff(pages, axis=1)  # all prose has the same margins and lines
    detail /= np.linalg.norm(detail, axis=1, keepdims=True) + 1e-3
    return bool(np.triu(detail @ detail.T, 1).max() > _ONE_TEMPLATE)


def votes(originals: list[Sketch], scans: list[Sketch]) -> list[list[int]]:
    """For each scan, how many of its landmarks have their closest match on each original."""
    known = [_descriptors(original) for original in originals]
    owners = np.repeat(np.arange(len(known)), [len(descriptors) for descriptors in known])
    if len(owners) < _MOST_TWINS:
        return [[0] * len(originals) for _ in scans]
    cv2.setRNGSeed(0)
    key_bits = int(np.clip(2 * len(owners).bit_length() - 12, *_KEY_BITS))
    matcher = cv2.FlannBasedMatcher({**_LSH_INDEX, "key_size": key_bits}, {})
    matcher.add([np.vstack(known)])
    tallies = []
    for scan in scans:
        found = matcher.knnMatch(_descriptors(scan), _MOST_TWINS) if scan.descriptors else []
        # Pages from one template share their landmarks, and must share the votes.
        voters = [
            owner
            for matches in found
            for owner in {
                owners[match.trainIdx]
                for match in matches
                if match.distance < min(_FAR_BITS, matches[0].distance + _TIE_BITS)
            }
        ]
        tally = np.bincount(voters, minlength=len(originals))
        is_itself = np.array([original.digest == scan.digest for original in originals])
        tallies.append((tally + is_itself * (2 * tally.max() + 1)).tolist())
    return tallies


def _descriptors(page: Sketch) -> Array:
    return np.frombuffer(page.descriptors, np.uint8).reshape(-1, _DESCRIPTOR_BYTES)
