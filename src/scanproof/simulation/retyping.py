"""A made-up page in one of six scripts, and the same with one character retyped.

Lines are broken again after the edit, as a word processor does it.
"""

import io
import unicodedata
from dataclasses import dataclass

from numpy.random import Generator
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from scanproof.simulation import typefaces
from scanproof.simulation.fields import pick

_MARGIN_PT = 64
_DEJAVU = ("DejaVuSans.ttf", "DejaVuSerif.ttf")
_SANS = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")  # the others lack Arabic and Hebrew
_LIBERATION = ("LiberationSerif-Regular.ttf", "LiberationSans-Regular.ttf")


@dataclass(frozen=True)
class Writing:
    letters: str
    fonts: tuple[str, ...]  # file names, or fonts that a PDF need not embed
    digits: str = typefaces.DIGITS
    is_right_to_left: bool = False
    is_spaced: bool = True


WRITINGS = {
    "Latin": Writing(
        "eeettaaooiinnssrrhhlldcumfpgwybvkäéü",
        (*_DEJAVU, *_LIBERATION, "LiberationMono-Regular.ttf", "Times-Roman", "Helvetica"),
    ),
    "Cyrillic": Writing("ооееааииннттссрвлкмдпуяыьгзбчйхжшюцщэ", _DEJAVU + _LIBERATION),
    "Greek": Writing("ααοοιιεεττσνηυρπκμλωδγχθφβξζψάέό", _DEJAVU + _LIBERATION),
    "Arabic": Writing("بتثجحخسشصضطعغفقكلمنهي", _SANS, "٠١٢٣٤٥٦٧٨٩", is_right_to_left=True),
    "Hebrew": Writing("אבגדהוזחטיכלמנסעפצקרשת", _SANS, is_right_to_left=True),
    "Chinese": Writing(
        "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年得就那要下以生会自着去之过家学"
        "对可她里后小么心多天而能好都然没日于起还发成事只作当想看文无开手十用主行方又如前所本见经头"
        "千万百元月末未己已士土甲由申付款合同乙丙期限",
        ("wqy-microhei.ttc",),
        is_spaced=False,
    ),
}


@dataclass(frozen=True)
class Retyped:
    original: bytes
    edited: bytes
    account: str  # of the edit and its type, for a test's message


def retyped(rng: Generator, script: str, words: int = 150) -> Retyped:
    writing = WRITINGS[script]
    font, size_pt = pick(rng, writing.fonts), int(rng.integers(7, 15))
    text = [_word(rng, writing) for _ in range(words)]
    figures = [index for index, word in enumerate(text) if word[0] in writing.digits]
    index = pick(rng, figures) if rng.random() < 0.6 else int(rng.integers(words))
    edited = [*text[:index], _edited(rng, writing, text[index]), *text[index + 1 :]]
    is_justified = bool(rng.random() < 0.4)
    pages = (_typeset(own, writing, font, size_pt, is_justified) for own in (text, edited))
    account = f"{text[index]} to {edited[index]} in {font} at {size_pt} pt"
    return Retyped(next(pages), next(pages), account + ", justified" * is_justified)


def _word(rng: Generator, writing: Writing) -> str:
    if rng.random() < 0.15:
        digits = "".join(pick(rng, writing.digits) for _ in range(rng.integers(2, 7)))
        cut = int(rng.integers(1, len(digits)))
        return digits[:cut] + pick(rng, [".", ",", ""]) + digits[cut:]
    length = rng.integers(2, 9) if writing.is_spaced else 2
    return "".join(pick(rng, writing.letters) for _ in range(length)) + pick(
        rng, [""] * 9 + [*",."]
    )


def _edited(rng: Generator, writing: Writing, word: str) -> str:
    """Half the time it is a narrow character that is typed, deleted or swapped."""
    alphabet = writing.digits if word[0] in writing.digits else writing.letters
    narrow = [at for at, letter in enumerate(word) if letter in ".,٠"]
    is_narrow = rng.random() < 0.5
    at = pick(rng, narrow) if narrow and is_narrow else int(rng.integers(len(word)))
    new = pick(
        rng, [c for c in (".,-" + writing.digits[0] if is_narrow else alphabet) if c != word[at]]
    )
    match pick(rng, ["typed", "deleted", "replaced"]):
        case "typed":
            return new + word if new == "-" else word[:at] + new + word[at:]
        case "deleted":
            return word[:at] + word[at + 1 :]
        case _:
            return word[:at] + new + word[at + 1 :]


def _typeset(
    text: list[str], writing: Writing, font: str, size_pt: int, is_justified: bool
) -> bytes:
    if font not in (*pdfmetrics.standardFonts, *pdfmetrics.getRegisteredFontNames()):
        pdfmetrics.registerFont(TTFont(font, typefaces.styles(font)[0]))
    canvas = Canvas(output := io.BytesIO(), A4, invariant=1)
    canvas.setFont(font, size_pt)
    room, y = A4[0] - 2 * _MARGIN_PT, A4[1] - _MARGIN_PT
    space = canvas.stringWidth(" ") * writing.is_spaced
    lines: list[list[str]] = [[]]
    for word in (_as_drawn(word, writing) for word in text):
        if sum(canvas.stringWidth(own) + space for own in (*lines[-1], word)) > room:
            lines.append([])
        lines[-1].append(word)
    for line in lines:
        widths, x, y = [canvas.stringWidth(word) for word in line], 0.0, y - 1.35 * size_pt
        gap = (
            (room - sum(widths)) / (len(line) - 1)
            if is_justified and line is not lines[-1]
            else space
        )
        for word, width in zip(line, widths, strict=True):
            canvas.drawString(
                _MARGIN_PT + (room - x - width if writing.is_right_to_left else x), y, word
            )
            x += width + gap
    canvas.save()
    return output.getvalue()


def _as_drawn(word: str, writing: Writing) -> str:
    """From left to right, with Arabic letters in their joined forms."""
    if not writing.is_right_to_left or any(letter in writing.digits for letter in word[:2]):
        return word
    joins = [
        False,
        *(unicodedata.name(letter).startswith("ARABIC LETTER") for letter in word),
        False,
    ]
    forms = ("ISOLATED", "INITIAL", "FINAL", "MEDIAL")
    return "".join(
        unicodedata.lookup(
            f"{unicodedata.name(letter)} {forms[2 * joins[at] + joins[at + 2]]} FORM"
        )
        if joins[at + 1]
        else letter
        for at, letter in reversed(list(enumerate(word)))
    )
