"""Training examples: lines of a passage that was printed and scanned, cut out as they are read."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.layout.ink import resized
from scanproof.networks.line_format import ALPHABET, HEIGHT_PX, MARGIN, SLICE_PX, Unread, ink_of
from scanproof.pixels import WORKING_DPI, Array, Grey, Rect
from scanproof.simulation import SHEET_DPI
from scanproof.simulation.fields import pick, to_bytes
from scanproof.simulation.printer import Printer, add_dust
from scanproof.simulation.sensor import Sensor
from scanproof.training.pair.labels import EITHER, NO, YES
from scanproof.training.reader.passages import Passage, Word, passage

WIDTH_PX = 384
_NUMBERS = {letter: number for number, letter in enumerate(ALPHABET)}


class Strip(NamedTuple):
    ink: Grey
    letters: list[int] | None  # into the alphabet; None if some are not in it
    unread: Array  # [Unread, slice], as YES, NO or EITHER


def strips(rng: Generator, folder: Path) -> Iterator[Strip]:
    """`folder` may hold real signatures."""
    text = passage(rng, folder)
    scan = _captured(rng, text)
    for line in text.lines:
        words = line[: rng.integers(1, 4)] if rng.random() < 0.15 else line
        is_tight = len(words) < 4 or rng.random() < 0.4
        slack = abs(rng.normal(0, 1.5, 4)) + np.append(0, rng.exponential(3, 3)) * (
            rng.random(4) < 0.25
        )
        while words:
            box = Rect.around(word.box for word in words)
            if not is_tight:  # the rest of a long line has taller letters, and may slope
                tallest = max(word.box.height for own in text.lines for word in own if word.text)
                box = box.grown(0, min(max(tallest - box.height, 0) // 3, box.height // 6))
            box = Rect(*np.rint(np.add(box, slack * (-1, -1, 1, 1) + (1, 1, -1, -1))).astype(int))
            if box.height > 11 and box.width * HEIGHT_PX < 1.3 * box.height * WIDTH_PX:
                yield _strip(rng, text, scan, words, box.within(Rect.of(text.printed)))
                break
            words = words[:-1]


def _captured(rng: Generator, text: Passage) -> Grey:
    """At the working resolution, and resampled as when a page is levelled."""
    printer = Printer.random(rng)
    sensor = Sensor.camera(rng) if rng.random() < 0.08 else Sensor.scanner(rng)
    if rng.random() < 0.4:  # in black and white, and so light that hairlines and tails are lost
        printer = replace(printer, screen_strength=0, roughness=printer.roughness / 3)
        sensor = _set_light(rng, text.printed, sensor)
    sheet = printer.print(text.printed, rng)
    sheet *= 1 - text.by_hand * rng.uniform(0.55, 0.95)
    sheet = add_dust(sheet, rng, pick(rng, [0, 0, 2, 6, 20]))
    scan = sensor.capture(sheet, rng)
    scan = resized(scan, WORKING_DPI / sensor.dpi[0])
    size = np.multiply(sheet.shape[::-1], WORKING_DPI / SHEET_DPI).round().astype(int)
    shift = np.column_stack([np.eye(2), rng.uniform(-0.5, 0.5, 2)])
    scan = cv2.resize(scan, size.tolist())
    return cv2.warpAffine(scan, shift, size.tolist(), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)


def _set_light(rng: Generator, printed: Grey, sensor: Sensor) -> Sensor:
    dpi, darkest = pick(rng, [200, 300]), printed.min() / 255
    threshold = darkest + (printed.max() / 255 - darkest) * rng.uniform(0.36, 0.68)
    plain = Sensor((dpi, dpi), rng.uniform(0.7, 1.4), noise=sensor.noise / 2, sharpen=0, black=0)
    return replace(plain, mode="threshold", threshold=threshold)


def _strip(rng: Generator, text: Passage, scan: Grey, words: list[Word], box: Rect) -> Strip:
    view = box.grown(4, round(MARGIN * box.height)).within(Rect.of(text.printed))
    width = view.width * HEIGHT_PX / view.height * rng.uniform(0.88, 1.12)
    slices = int(np.clip(width, 2 * SLICE_PX, WIDTH_PX)) // SLICE_PX
    start = int(rng.integers(WIDTH_PX // SLICE_PX - slices + 1))
    ink = np.zeros((HEIGHT_PX, WIDTH_PX), np.uint8)
    own = ink_of(scan[view.scaled(WORKING_DPI / SHEET_DPI).window], slices * SLICE_PX)
    ink[:, start * SLICE_PX : (start + slices) * SLICE_PX] = to_bytes(own)

    def along(area: Rect, reach: int) -> Array:
        columns = np.asarray(text.unread[:, *area.window].any(axis=1), np.float32)
        inked = cv2.resize(columns, (slices, len(columns)), interpolation=cv2.INTER_AREA)
        return cv2.dilate(inked, np.ones((1, 2 * reach + 1), np.uint8)) > 0

    unread = np.full((len(text.unread), WIDTH_PX // SLICE_PX), NO, np.uint8)
    inside = along(view._replace(top=box.top, bottom=box.bottom).grown(0, -box.height // 6), 0)
    near = along(view, 3)
    near[Unread.PEN] |= near[Unread.STRUCK]  # a word may be struck out by pen
    unread[:, start : start + slices] = np.where(inside, YES, np.where(near, EITHER, NO))
    said = " ".join(word.text for word in words if word.text)
    is_known = all(word.text is not None for word in words) and set(said) <= _NUMBERS.keys()
    return Strip(ink, [_NUMBERS[letter] for letter in said] if is_known else None, unread)
