"""Where a page's pixels show more than its text layer says, or something else."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import pypdfium2.raw as raw
from rapidfuzz.distance import Levenshtein

from scanproof.boxes import Fractions
from scanproof.comparison.quoting import Quoter
from scanproof.comparison.retypeset.right_to_left import is_right_to_left
from scanproof.comparison.retypeset.text import TextLine
from scanproof.documents import reading
from scanproof.documents.pdf import opened_page
from scanproof.documents.pdf_content import Character
from scanproof.documents.pdf_objects import painted_on
from scanproof.documents.source import Page
from scanproof.documents.words import as_typed
from scanproof.layout.glyphs import components, sums_in
from scanproof.layout.ink import ink_mask, square
from scanproof.layout.segmentation import straight_runs
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Mask, Rect
from scanproof.recognition.quick_reader import read_quickly
from scanproof.recognition.reader import Reading, is_known, read
from scanproof.recognition.words import CERTAIN, strip_of

_THICKEST_RULE_PX, _SHORTEST_RULE_PX = 11, 31
_REACH_PX = 12
_LOOK_ALIKES = str.maketrans("l|o", "ii0")


class TypedPage:
    def __init__(self, page: Page, characters: Sequence[Character]) -> None:
        self.image = sheet_sized(reading.render(page))
        self.frame, self._ink = Rect.of(self.image), ink_mask(self.image)
        self._letters = Quoter(list(characters), self.frame).characters
        with opened_page(page) as loaded:
            painted = painted_on(loaded, (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE))
            self._painted = [(self.frame.part(own.box), own.item.type) for own in painted]

    @property
    def tones(self) -> list[int]:
        """The darkest grey of each character."""
        return [int(self.image[box.window].min(initial=255)) for box, _ in self._letters]

    @property
    def drawings(self) -> list[Rect]:
        """And pictures. Rules and bands say nothing."""
        ink = self._ink
        letters: Mask = np.zeros_like(ink)
        for box, character in self._letters:
            # Dots and joining strokes are glyphs of their own, which the text layer leaves out.
            letters[box.grown(_REACH_PX * is_right_to_left(character.text)).window] = 1
        rest = ink > cv2.dilate(cv2.max(letters, straight_runs(ink, _SHORTEST_RULE_PX)), square(5))
        for block in components(
            cv2.morphologyEx(ink, cv2.MORPH_OPEN, square(_THICKEST_RULE_PX + 1))
        ):
            rest[block.window] |= _SHORTEST_RULE_PX < block.width < self.frame.width / 2
        for box, kind in self._painted:
            if kind == raw.FPDF_PAGEOBJ_IMAGE and box.area < self.frame.area / 2:
                rest[box.window] |= rest[box.window].any()
        return _grouped(components(rest), self.frame)

    def has_letters_in(self, area: Rect) -> bool:
        return any(box.overlaps(area) for box, _ in self._letters)

    def struck_or_hidden(self) -> list[Rect]:
        level = cv2.morphologyEx(
            self._ink, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_RULE_PX), np.uint8)
        )
        strokes = np.zeros_like(level)
        for box in (box for box, _ in self._painted if box.height <= _THICKEST_RULE_PX):
            strokes[box._replace(top=int(box.centre[1]), bottom=int(box.centre[1]) + 1).window] = 1
        boxes = np.array([box for box, _ in self._letters]).reshape(-1, 4)
        width, height = (boxes[:, 2:] - boxes[:, :2]).T
        middles = (boxes - np.outer(-height // share, (0, 1, 0, -1)) for share in (4, 3))
        is_crossed, has_a_bar = (
            sums_in(*own) > 0 for own in zip((strokes, level), middles, strict=True)
        )
        # A wider letter may have such a bar itself, and joined letters have one between them.
        has_a_bar &= np.array([not is_right_to_left(own.text) for _, own in self._letters], bool)
        is_struck = is_crossed | (has_a_bar & (width < _SHORTEST_RULE_PX - 4))
        is_struck &= np.array([own.text.isalnum() for _, own in self._letters], bool)
        is_hidden = sums_in(self._ink, boxes + np.array([-1, -1, 1, 1])) == 0
        return _grouped(list(map(Rect._make, boxes[is_struck | is_hidden].tolist())), self.frame)

    def belied(self, lines: Sequence[TextLine]) -> Iterator[Rect]:
        """Letters that are surely read as others. The quick reader clears most lines."""
        for line in lines:
            box = self.frame.part(line.box).within(self.frame)
            if box.area and any(map(str.isalnum, line.text)):
                _, strip = strip_of(self.image, box)
                is_borne_out = _plain(read_quickly(strip).reading.text) == _plain(line.text)
                if not is_borne_out and is_known(line.text):
                    yield from map(self.frame.part, _contradicted(line, read(strip)))


def _grouped(boxes: list[Rect], frame: Rect) -> list[Rect]:
    near = np.zeros((frame.height, frame.width), np.uint8)
    for box in boxes:
        near[box.within(frame).grown(_REACH_PX).window] = 1
    for group in components(near) if boxes else []:
        near[group.window] = 1  # with what lies inside it
    groups = components(near) if boxes else []
    return [
        Rect.around(box for box in boxes if box.grown(_REACH_PX).overlaps(own)) for own in groups
    ]


def _contradicted(line: TextLine, reading: Reading) -> Iterator[Fractions]:
    seen = [(own, letter.chance) for letter in reading.letters for own in as_typed(letter.text)]
    texts = (_plain(text) for text in (line.text, "".join(own for own, _ in seen)))
    for step in Levenshtein.editops(*texts):
        if step.tag == "replace":
            said, (shown, chance) = line.letters[step.src_pos], seen[step.dest_pos]
            if chance > CERTAIN and (said.text + shown).isalnum():
                yield said.box


def _plain(text: str) -> str:
    """Letter for letter."""
    return "".join(letter.lower()[0] for letter in text).translate(_LOOK_ALIKES)
