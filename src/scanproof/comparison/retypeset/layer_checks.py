"""Where a page's pixels show more than its text layer says, or something else."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import pypdfium2.raw as raw
from rapidfuzz.distance import Levenshtein

from scanproof.boxes import Fractions
from scanproof.comparison.retypeset.text import TextLine
from scanproof.documents.pdf import opened_page
from scanproof.documents.pdf_content import Character
from scanproof.documents.pdf_objects import painted_on
from scanproof.documents.source import Page
from scanproof.documents.words import as_typed
from scanproof.layout.glyphs import components
from scanproof.layout.ink import ink_mask, square
from scanproof.layout.segmentation import straight_runs
from scanproof.pixels import Grey, Rect
from scanproof.recognition.reader import is_known
from scanproof.recognition.words import letters_in

_THICKEST_RULE_PX, _SHORTEST_RULE_PX = 11, 31
_CERTAIN = 0.95  # a letter's chance
_LOOK_ALIKES = str.maketrans("l|o", "ii0")


def not_plain_text(page: Page, image: Grey, characters: Sequence[Character]) -> list[Fractions]:
    """Pictures, drawings, and letters that are hidden or struck. Rules and bands say nothing."""
    ink, frame = ink_mask(image), Rect.of(image)
    boxes = [frame.part(character.box) for character in characters]
    rest = ink > cv2.dilate(straight_runs(ink, _SHORTEST_RULE_PX), square(5))
    for box in boxes:
        rest[box.grown(2).window] = False
    level = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_RULE_PX), np.uint8))
    strokes = _thin_strokes(page, frame) if characters else level
    for character, box in zip(characters, boxes, strict=True):
        middle = box.grown(0, -box.height // 3).window
        is_narrow = box.width < _SHORTEST_RULE_PX - 4  # a wider letter may have such a bar itself
        is_struck = strokes[box.grown(0, -box.height // 4).window].any()
        is_struck |= is_narrow and level[middle].any()
        if (is_struck and character.text.isalnum()) or not ink[box.grown(1).window].any():
            rest[box.grown(1).window] = True
    for block in components(cv2.morphologyEx(ink, cv2.MORPH_OPEN, square(_THICKEST_RULE_PX + 1))):
        rest[block.window] |= _SHORTEST_RULE_PX < block.width < frame.width / 2
    return [frame.fractions(box) for box in components(cv2.dilate(rest.view(np.uint8), square(25)))]


def belied(image: Grey, lines: Sequence[TextLine]) -> list[Fractions]:
    """Letters that are surely read as others."""
    return [box for line in lines if is_known(line.text) for box in _read_otherwise(image, line)]


def _thin_strokes(page: Page, frame: Rect) -> Grey:
    strokes = np.zeros((frame.height, frame.width), np.uint8)
    with opened_page(page) as loaded:
        for painted in painted_on(loaded, (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)):
            if (box := frame.part(painted.box)).height <= _THICKEST_RULE_PX:
                y = int(box.centre[1])
                strokes[box._replace(top=y, bottom=y + 1).window] = 1
    return strokes


def _read_otherwise(image: Grey, line: TextLine) -> Iterator[Fractions]:
    if not any(map(str.isalnum, line.text)):
        return
    letters = letters_in(image, Rect.of(image).part(line.box))
    read = [(own, letter.chance) for letter, _ in letters for own in as_typed(letter.text)]
    texts = (_plain(text) for text in (line.text, "".join(own for own, _ in read)))
    for step in Levenshtein.editops(*texts):
        if step.tag == "replace":
            said, (shown, chance) = line.letters[step.src_pos], read[step.dest_pos]
            if chance > _CERTAIN and (said.text + shown).isalnum():
                yield said.box


def _plain(text: str) -> str:
    """Letter for letter."""
    return "".join(letter.lower()[0] for letter in text).translate(_LOOK_ALIKES)
