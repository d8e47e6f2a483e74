"""The MQ decoder (T.88, annex E), and the integers (annex A) and bitmaps (6.2, 6.3) coded with it.

A decoder's state is an array of its position and its registers C, A and CT. A context is a byte:
twice its row in the probability table, plus its likelier symbol.
"""

import numpy as np

from scanproof.compiling import compiled
from scanproof.pixels import Array

OUT_OF_BAND = 2**40
# Table E.1: the estimate Qe, and the row that follows a likely and an unlikely symbol.
_QE = np.frombuffer(
    bytes.fromhex(
        "5601 3401 1801 0AC1 0521 0221 5601 5401 4801 3801 3001 2401 1C01 1601 5601 5401"
        "5101 4801 3801 3401 3001 2801 2401 2201 1C01 1801 1601 1401 1201 1101 0AC1 09C1"
        "08A1 0521 0441 02A1 0221 0141 0111 0085 0049 0025 0015 0009 0005 0001 5601"
    ),
    ">u2",
).astype(np.int64)
_AFTER_LIKELY = np.array([*range(1, 6), 38, *range(7, 14), 29, *range(15, 46), 45, 46])
_AFTER_UNLIKELY = np.array(
    [1, 6, 9, 12, 29, 33, 6, 14, 14, 14, 17, 18, 20, 21, 14, *range(14, 20), *range(19, 44), 46]
)
# Table A.1: the bits that follow each prefix, and the least value with that prefix.
_VALUE_BITS, _VALUE_OFFSETS = (2, 4, 6, 8, 12, 32), (0, 4, 20, 84, 340, 4436)


@compiled()
def started(data: Array) -> Array:
    state = np.array([0, _byte(data, 0) << 16, 0x8000, 0], np.int64)
    _byte_in(data, state)
    state[1] <<= 7
    state[3] -= 7
    return state


@compiled()
def integer(data: Array, state: Array, contexts: Array) -> int:
    previous, is_negative, prefix, value, left = 1, 0, 0, 0, -1
    while left:
        bit = _bit(data, state, contexts, previous)
        if previous == 1:
            is_negative = bit
        elif left > 0:
            value, left = 2 * value + bit, left - 1
        else:
            prefix += bit
            left = _VALUE_BITS[prefix] if not bit or prefix == 5 else -1
        previous = 2 * previous + bit if previous < 256 else (2 * previous + bit) & 511 | 256
    value += _VALUE_OFFSETS[prefix]
    return (-value if value else OUT_OF_BAND) if is_negative else value


@compiled()
def symbol_id(data: Array, state: Array, contexts: Array, length: int) -> int:
    previous = 1
    for _ in range(length):
        previous = 2 * previous + _bit(data, state, contexts, previous)
    return previous - (1 << length)


@compiled()
def fill(
    data: Array,
    state: Array,
    contexts: Array,
    bitmap: Array,
    own: Array,
    reference: Array,
    theirs: Array,
) -> None:
    """Each pixel's context is `bitmap` at the offsets `own`, and `reference` at `theirs`.

    Symbols never use typical prediction, so the order of a context's bits is free.
    """
    for y in range(bitmap.shape[0]):
        for x in range(bitmap.shape[1]):
            context = _gathered(reference, theirs, x, y, _gathered(bitmap, own, x, y, 0))
            bitmap[y, x] = _bit(data, state, contexts, context)


@compiled(inline="always")
def _gathered(bitmap: Array, offsets: Array, x: int, y: int, context: int) -> int:
    for index in range(len(offsets)):
        column, row = x + offsets[index, 0], y + offsets[index, 1]
        context *= 2
        if 0 <= row < bitmap.shape[0] and 0 <= column < bitmap.shape[1]:
            context += bitmap[row, column]
    return context


@compiled(inline="always")
def _bit(data: Array, state: Array, contexts: Array, context: int) -> int:
    row, likely = int(contexts[context]) >> 1, int(contexts[context]) & 1
    estimate = _QE[row]
    state[2] -= estimate
    if state[1] >> 16 < estimate:
        is_likely = state[2] < estimate
        state[2] = estimate
    else:
        state[1] -= estimate << 16
        if state[2] & 0x8000:
            return likely
        is_likely = state[2] >= estimate
    if is_likely:
        contexts[context] = 2 * _AFTER_LIKELY[row] + likely
    else:
        switches = row == 0 or row == 6 or row == 14
        contexts[context] = 2 * _AFTER_UNLIKELY[row] + (1 - likely if switches else likely)
    while not state[2] & 0x8000:
        if not state[3]:
            _byte_in(data, state)
        state[1], state[2], state[3] = state[1] << 1 & 0xFFFFFFFF, state[2] << 1, state[3] - 1
    return likely if is_likely else 1 - likely


@compiled()
def _byte_in(data: Array, state: Array) -> None:
    following = _byte(data, state[0] + 1)
    is_stuffed = _byte(data, state[0]) == 0xFF
    if is_stuffed and following > 0x8F:  # a marker, after which come only ones
        state[1], state[3] = state[1] + 0xFF00, 8
    else:
        state[0] += 1
        state[1] += following << (9 if is_stuffed else 8)
        state[3] = 7 if is_stuffed else 8


@compiled()
def _byte(data: Array, position: int) -> int:
    return int(data[position]) if position < len(data) else 0xFF
