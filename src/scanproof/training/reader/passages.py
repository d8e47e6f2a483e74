"""A few lines of random text as a printer gets them, with all that may stand in and on a line."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from scanproof.deciphering.language import SHIPPED, shipped
from scanproof.documents.words import as_typed
from scanproof.networks.line_format import ACCENTED, SIGNS, Unread
from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import pen, typefaces
from scanproof.simulation.fields import pick
from scanproof.training.pair import material

LINES = 12
_LINE_EMS, _BORDER_PX = 16, 30
_OTHER_SIGNS = "→←★●■○✓✗†‡¶≤≥≠∞√∑µΩ‰¢¹▪◆"
_OTHER_SCRIPTS = [script for script in typefaces.SCRIPTS if script is not typefaces.LATIN]
# Chinese is read, so it comes more often, and most with the characters that look like a strike.
_FEW_STROKES = (
    "一二三十千人大不之工干土王中日月于方五六七八九百万元本合同可将争义业平年，。；、（）"
)
_CHINESE = next(script for script in _OTHER_SCRIPTS if not script.spaced)
_OTHER_SCRIPTS += [replace(_CHINESE, letters=_CHINESE.letters[::12] + 4 * _FEW_STROKES)] * 24


class Word(NamedTuple):
    text: str | None  # as it is to be read; None in another script
    box: Rect


@dataclass(frozen=True)
class Passage:
    printed: Grey
    lines: list[list[Word]]
    by_hand: Array  # coverage, from 0 to 1
    unread: Array  # [Unread, row, column]


def passage(rng: Generator, folder: Path) -> Passage:
    em = int(rng.triangular(26, 36, 62))
    pitch = round(em * rng.uniform(1.1, 1.55))
    shape = LINES * pitch + 2 * _BORDER_PX, _LINE_EMS * em + 2 * _BORDER_PX
    ink, unread = np.zeros(shape, np.uint8), np.zeros((len(Unread), *shape), np.uint8)
    family, lines = pick(rng, typefaces.LATIN.families), []
    for row in range(LINES):
        family = pick(rng, typefaces.LATIN.families) if rng.random() < 0.4 else family
        baseline = _BORDER_PX + row * pitch + em
        lines.append(_set_line(rng, ink, unread[Unread.OTHER_SCRIPT], family, em, baseline))
        _rule(rng, ink, lines[-1], em, baseline)
    by_hand = np.zeros(shape, np.float32)
    for line in lines:
        if rng.random() < 0.06:
            _strike(rng, ink, by_hand, unread[Unread.STRUCK], pick(rng, line).box, em)
        elif rng.random() < 0.12:
            written = _write(rng, ink, line, em, folder)
            np.maximum(by_hand, written, out=by_hand)
            unread[Unread.PEN] |= written > 0.3
    paper = 255 if rng.random() < 0.88 else rng.uniform(190, 250)
    tone = 0 if rng.random() < 0.8 else rng.uniform(30, 125)
    printed = cv2.convertScaleAbs(ink, alpha=(tone - paper) / 255, beta=paper)
    return Passage(printed, lines, by_hand, unread)


def _set_line(
    rng: Generator, ink: Grey, foreign: Grey, family: str, em: int, baseline: int
) -> list[Word]:
    style, x = typefaces.random_style(rng, family), float(_BORDER_PX)
    words: list[Word] = []
    script = pick(rng, _OTHER_SCRIPTS)
    share_foreign = pick(rng, [0] * 14 + [0.2, 1, 1])
    case = pick(rng, [str] * 12 + [str.upper, str.title])
    space = em * pick(rng, [0.22, 0.25, 0.28, 0.33, rng.uniform(0.3, 0.9)])
    while True:
        own = typefaces.random_style(rng, family) if rng.random() < 0.06 else style
        text, is_foreign, rise = case(_word(rng)), rng.random() < share_foreign, 0
        if words and rng.random() < 0.04:  # a footnote's mark, or the end of an ordinal
            text = pick(rng, [*"111223456789", "12", "st", "th"])
            x, rise = x - space, round(em * rng.uniform(0.3, 0.45))
        font = _font(own, round(rng.uniform(0.55, 0.7) * em) if rise else em)
        if is_foreign and rng.random() < 0.25:
            text = pick(rng, _OTHER_SIGNS)
        elif is_foreign:
            text = "".join(pick(rng, script.letters) for _ in range(rng.integers(2, 7)))
            own = pick(rng, typefaces.styles(pick(rng, script.families))[:4])
            font = _font(own, em, script.joined)
        if not script.joined or not is_foreign:
            is_whole = all(_has(own, letter) for letter in text if not letter.isascii())
            font = font if is_whole else _font(typefaces.styles("DejaVuSans.*")[0], em)
        box = Rect(*map(int, font.getbbox(text, anchor="ls")))
        if words and x + box.right > ink.shape[1] - _BORDER_PX:
            return words
        sort = Image.new("L", (box.width + 1, box.height + 1))
        ImageDraw.Draw(sort).text((x % 1 - box.left, -box.top), text, 255, font, "ls")
        place = Rect.of(drawn := np.asarray(sort)).shifted(int(x) + box.left, baseline + box.top)
        if (place := place.shifted(0, -rise)).within(Rect.of(ink)) == place:
            np.maximum(ink[place.window], drawn, out=ink[place.window])
            foreign[place.window] |= (drawn > 100) & is_foreign
            words.append(Word(None if is_foreign else as_typed(text).replace("_", ""), place))
            x += font.getlength(text) + space


def _word(rng: Generator) -> str:
    """Most are no words, so that the reader looks at each letter and does not guess."""
    if rng.random() < 0.42:
        word = pick(rng, _real_words(pick(rng, [*SHIPPED, "en", "en"])))
        word = word.title() if rng.random() < 0.2 else word
        word += pick(rng, "..,,,;:") if rng.random() < 0.25 else ""
    else:
        word = typefaces.random_word(rng, typefaces.LATIN)
    if (chance := rng.random()) < 0.17:
        at = int(rng.integers(len(word) + 1))
        word = word[:at] + pick(rng, pick(rng, [ACCENTED, SIGNS, "-.,'’/–0123456789"])) + word[at:]
    elif chance < 0.24:
        word = pick(rng, ["({})", "({})", "[{}]", "“{}”", '"{}"', "„{}“", "-{}", "{}____"]).format(
            word
        )
    elif chance < 0.27:
        word = pick(
            rng, [*SIGNS, *"☐☑☒☐☒•§—-", "[ ]", "[x]", "(i)", "(ii)", "(l)", "I", "II", "1."]
        )
    return word


@cache
def _real_words(language: str) -> list[str]:
    return list(shipped(language).words)[:6000]


@lru_cache(maxsize=600)
def _font(path: Path, em: int, shaped: bool = False) -> ImageFont.FreeTypeFont:
    return typefaces.load(path, em, shaped=shaped)


@cache
def _has(path: Path, letter: str) -> bool:
    own, missing = (bytes(_font(path, 20).getmask(each)) for each in (letter, "\U000f0001"))
    return own != missing and any(own)


def _rule(rng: Generator, ink: Grey, line: list[Word], em: int, baseline: int) -> None:
    """Underlines, and the sides of a table's cell."""
    box, thickness = Rect.around(word.box for word in line), pick(rng, [1, 2, 2, 3, 4])
    if (chance := rng.random()) < 0.16:
        first, last = sorted(pick(rng, line).box for _ in "ab")
        y = baseline + round(em * rng.uniform(0.04, 0.2))
        ink[y : y + thickness, first.left : last.right] = 255
    elif chance < 0.22:
        margins = rng.integers(3, em // 2, 2).tolist()
        frame = box.grown(*margins)
        cv2.rectangle(ink, frame[:2], frame[2:], int(rng.integers(70, 256)), thickness)


def _strike(rng: Generator, ink: Grey, by_hand: Array, struck: Grey, word: Rect, em: int) -> None:
    if word.height < em / 2:
        return
    if rng.random() < 0.5:
        y = word.top + round(word.height * rng.uniform(0.4, 0.62))
        rows = slice(y, y + pick(rng, [2, 2, 3, 4]))
        ink[rows, word.left : word.right], struck[rows, word.left : word.right] = 255, 1
        return
    way = pick(rng, [pen.strike, pen.strike, pen.slash, pen.cross, pen.scribble])
    stroke = pen.drawn(way(rng, word.grown(3, 5)), ink.shape, pick(rng, [2, 2, 3, 4, 5]))
    np.maximum(by_hand, stroke, out=by_hand)
    struck |= stroke > 0.3


def _write(rng: Generator, ink: Grey, line: list[Word], em: int, folder: Path) -> Array:
    """Beside or over a word, or in place of the line's last words."""
    at = int(rng.integers(len(line)))
    word, width_px = line[at].box, pick(rng, [2, 2, 3, 3, 4, 5])
    if rng.random() < 0.35:
        beside = Rect.sized(word.right + rng.uniform(-0.3, 0.1) * em, word.bottom - em, em / 2, em)
        way = pick(rng, [pen.ring, pen.capitals, pen.cross, pen.tick])
        return pen.drawn(way(rng, beside), ink.shape, width_px)
    room = Rect.around(own.box for own in line[at:])
    ink[room.window] = 0
    room = room._replace(top=room.bottom - em, right=max(room.right, room.left + em))
    match pick(rng, ["signature", "signature", "scrawl", "capitals", "writing", "writing"]):
        case "signature" if real := material.sample(folder, material.Source.SIGNATURE, rng):
            scale = em * rng.uniform(1, 1.6) / len(real[0])
            sized = cv2.resize(real[0], None, None, scale, scale, cv2.INTER_AREA)
            pose = np.array([[1, 0, room.left], [0, 1, room.centre[1] - len(sized) / 2]])
            written = (cv2.warpAffine(sized, pose, ink.shape[::-1]) / np.float32(128)).clip(0, 1)
        case "signature" | "scrawl":
            written = pen.drawn(pen.cursive(rng, room), ink.shape, width_px)
        case "capitals":
            written = pen.drawn(pen.capitals(rng, room), ink.shape, width_px)
        case _:
            hand = _font(pick(rng, typefaces.styles(pick(rng, typefaces.HANDWRITING))), em + 8)
            band = room.grown(0, em).within(Rect.of(ink))
            written, rows = np.zeros(ink.shape, np.float32), band.window[0]
            text, place = f"{_word(rng)} {_word(rng)}", room.shifted(0, -band.top)
            written[rows] = pen.written(rng, text, hand, place, written[rows].shape)
    inked = Rect.sized(*cv2.boundingRect((written > 0.3).view(np.uint8)))
    line[at:] = [Word("", inked if inked.area else room)]
    return np.asarray(written, np.float32)
