"""Telling cheaply whether a page is blank or legible, and which pages it may belong with."""

import cv2
import numpy as np

from scanproof.comparison.outcomes import Sketch
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout.blankness import VISIBLE_INK, is_blank
from scanproof.layout.ink import dark_ink, square
from scanproof.layout.landmarks import quick_landmarks
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey

_FEWEST_PIXELS = 500_000  # a sheet at 75 dpi
_SHARP = 0.5  # of a stroke's contrast, gained within three pixels
_DESCRIPTOR_BYTES = 32
_FAR_BITS, _TIE_BITS = 50, 6
_MOST_TWINS = 24
_LSH_INDEX = {"algorithm": 6, "table_number": 8, "key_size": 18, "multi_probe_level": 1}


def sketch(page: Page) -> Sketch:
    picture = reading.render(page)
    image = sheet_sized(picture)
    ink = dark_ink(image, 41)
    descriptors = quick_landmarks(image).descriptors
    return Sketch(
        is_blank=is_blank(image),
        is_legible=picture.size >= _FEWEST_PIXELS and _is_sharp(ink),
        descriptors=b"" if descriptors is None else descriptors.tobytes(),
    )


def votes(originals: list[Sketch], scans: list[Sketch]) -> list[list[int]]:
    """For each scan, how many of its landmarks have their closest match on each original."""
    known = [_descriptors(original) for original in originals]
    owners = np.repeat(np.arange(len(known)), [len(descriptors) for descriptors in known])
    if len(owners) < _MOST_TWINS:
        return [[0] * len(originals) for _ in scans]
    cv2.setRNGSeed(0)
    matcher = cv2.FlannBasedMatcher(dict(_LSH_INDEX), {})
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
        tallies.append(np.bincount(voters, minlength=len(originals)).tolist())
    return tallies


def _descriptors(page: Sketch) -> Array:
    return np.frombuffer(page.descriptors, np.uint8).reshape(-1, _DESCRIPTOR_BYTES)


def _is_sharp(ink: Grey) -> bool:
    strongest = cv2.dilate(ink, square(15))
    steepest = cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, square(3)), square(7))
    strokes = ink > VISIBLE_INK
    if not strokes.any() or strokes.mean() > 0.4:  # nothing, or noise
        return False
    return bool(
        np.median(steepest[strokes] / strongest[strokes]) > _SHARP
        and np.median(strongest[strokes]) > 80
    )
