"""Letters that both text layers have, and that a reader would no longer take the same way."""

from itertools import groupby

from scanproof.comparison.retypeset.alignment import Alignment, Placed
from scanproof.comparison.retypeset.edits import Edit

_SHRUNK, _RAISED = 0.5, 0.3  # of a letter's height; no other font changes it so much
_FADED = 135  # grey levels; a black stem of one pixel may come out half as dark


def played_down(found: Alignment) -> list[Edit]:
    """Those that became tiny or pale, and digits that left the line or came down to it."""
    odd = [pair for pair in sorted(found.partners.items()) if _is_played_down(found, *pair)]
    edits = []
    for _, group in groupby(odd, lambda pair: found.new[pair[0]].line):
        pairs = list(group)
        new, old = [found.new[at] for at, _ in pairs], [found.old[at] for _, at in pairs]
        edits.append(Edit(new, old, new[0], old[0], is_sure=False))
    return edits


def _is_played_down(found: Alignment, at: int, other: int) -> bool:
    new, old = found.new[at], found.old[other]
    if not new.letter.text.isalnum():
        return False
    is_faint = _height(new) < _SHRUNK * _height(old) or new.letter.tone > old.letter.tone + _FADED
    is_in_a_number = (
        new.at and old.at and (found.new[at - 1].letter.text + new.letter.text).isdigit()
    )
    return is_faint or bool(is_in_a_number and abs(_rise(new) - _rise(old)) > _RAISED)


def _height(own: Placed) -> float:
    return max(own.letter.box[3] - own.letter.box[1], 1e-6)


def _rise(own: Placed) -> float:
    return (own.line.letters[own.at - 1].box[3] - own.letter.box[3]) / _height(own)
