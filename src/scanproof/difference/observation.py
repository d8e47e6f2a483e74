"""An overlay together with what the witnesses see on it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from scanproof.difference.differences import in_cells
from scanproof.difference.evidence import gather_evidence
from scanproof.difference.screen import Screening, unlike_strokes
from scanproof.layout.ink import dark_ink, square
from scanproof.layout.segmentation import Layout, segment
from scanproof.networks.pair_format import Evidence
from scanproof.pixels import Array, Mask, Rect
from scanproof.registration.overlay import Overlay


@dataclass(frozen=True)
class Observation:
    """Each witness is heard once, when it is first needed."""

    pair: Overlay

    @cached_property
    def screening(self) -> Screening:
        return Screening(self.pair.original, self.pair.scan)

    @cached_property
    def suspect(self) -> Mask:
        pair = self.pair
        if pair.is_between_captures:
            return unlike_strokes(pair.original, pair.scan)
        return self.screening.suspect

    @cached_property
    def evidence(self) -> Array:
        return gather_evidence(self.pair, self.suspect)

    @cached_property
    def layout(self) -> Layout:
        """Of the original, in the overlay's frame."""
        return segment(self.pair.original)

    def at(self, channel: Evidence, box: Rect) -> Array:
        return self.evidence[channel, *in_cells(box).window]

    def within(self, cells: Mask) -> Observation:
        """Of that part of the sheet only. The layout is kept."""
        part = Observation(replace(self.pair, sheet=self.pair.sheet & cells))
        vars(part)["layout"] = self.layout
        return part

    def still_has(self, box: Rect) -> bool:
        """The scan is dark wherever the original has ink in `box`, whatever else was added."""
        around = box.grown(12)
        strokes = self.layout.ink[around.window].astype(bool)
        inner = box.shifted(-max(around.left, 0), -max(around.top, 0)).window
        scan = self.pair.scan[around.window]
        dark = cv2.erode(scan, square(3))[inner] < 0.75 * np.percentile(scan, 90)
        return bool(strokes[inner].any() and dark[strokes[inner]].mean() > 0.96)

    def new_ink(self, box: Rect) -> Mask:
        """Dark strokes of the scan in `box` that the original has nothing near."""
        box = box.within(Rect.of(self.pair.scan))
        around = box.grown(24).within(Rect.of(self.pair.scan))
        seen, known = (dark_ink(i[around.window], 41) for i in (self.pair.scan, self.pair.original))
        inner = box.shifted(-around.left, -around.top).window
        seen, known = seen[inner], cv2.dilate(known, square(5))[inner]
        return np.asarray((seen > max(0.4 * int(seen.max(initial=0)), 35)) & (known < 50))
