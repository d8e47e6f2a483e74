"""The witness for two born-digital pages: what each draws, with no allowance for a scanner."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, groupby

import cv2
import numpy as np

from scanproof.difference.differences import Difference, cell_groups
from scanproof.layout.ink import square
from scanproof.pixels import Grey, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

Placed = tuple[str, Rect]  # a character of a text layer, in the overlay's frame
_SLACK_PX = 3  # a word that flowed is placed to a whole pixel, and its letters are hinted
_AGREEING = 0.6  # of the text; with less, one file has its letters as outlines or under other codes
_VISIBLE = 10  # grey levels


def character_changes(
    pair: Overlay, expected: Sequence[Placed], drawn: Sequence[Placed]
) -> list[Difference]:
    """Characters that only one text layer has, where the pixels bear that out."""
    lost, gained = _unmatched(expected, drawn), _unmatched(drawn, expected)
    if min(len(lost) / (len(expected) + 1), len(gained) / (len(drawn) + 1)) > 1 - _AGREEING:
        return []
    return [
        Difference(kind, box, 1.0)
        for kind, boxes, own, other in (
            (Kind.REMOVED, lost, expected, drawn),
            (Kind.ADDED, gained, drawn, expected),
        )
        if len(own) - len(boxes) >= _AGREEING * min(len(own), len(other)) > 0
        for box in boxes
        if _looks_different(pair, box)
    ]


def new_detail(pair: Overlay, unsettled: Sequence[Rect]) -> list[Difference]:
    """Edges, however fine or faint, where the other page is of one flat tone."""
    before, now = (
        cv2.morphologyEx(i, cv2.MORPH_GRADIENT, square(3)) for i in (pair.original, pair.scan)
    )
    found = []
    for kind, own, other in ((Kind.ADDED, now, before), (Kind.REMOVED, before, now)):
        alone = (own > _VISIBLE) & (cv2.dilate(other, square(7)) <= _VISIBLE // 3)
        for box, pixels in cell_groups(alone, 6, 2):
            is_a_rule = min(box.width, box.height) <= 8 or pixels.mean() < 0.1
            if pixels.sum() > 8 and not (is_a_rule and any(map(box.overlaps, unsettled))):
                found.append(Difference(kind, box, 1.0))
    return found


def _unmatched(own: Sequence[Placed], other: Sequence[Placed]) -> list[Rect]:
    places = defaultdict(list)
    for text, box in other:
        places[text].append(box.centre)
    lone: list[Rect] = []
    for text, group in groupby(sorted(own), lambda placed: placed[0]):
        boxes = [box for _, box in group]
        apart = np.array([box.centre for box in boxes])[:, None] - np.reshape(places[text], (-1, 2))
        lone += compress(boxes, abs(apart).max(axis=2).min(axis=1, initial=np.inf) > _SLACK_PX)
    return lone


def _looks_different(pair: Overlay, box: Rect) -> bool:
    view = box.grown(4).within(Rect.of(pair.scan))
    if not view.area:
        return False
    before, now = (_soft(image[view.window]) for image in (pair.original, pair.scan))
    inner = box.shifted(-view.left, -view.top).window
    return bool(np.max(cv2.absdiff(before, now)[inner], initial=0) > _VISIBLE)


def _soft(image: Grey) -> Grey:
    return cv2.GaussianBlur(image, (0, 0), 1.0)
