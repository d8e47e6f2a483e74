"""Symbol dictionaries (T.88, 6.5 and 7.4.2)."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scanproof.documents.jbig2 import coding, huffman
from scanproof.documents.jbig2.reader import Jbig2Error, Reader, field
from scanproof.documents.jbig2.text_regions import Layout, TextRegion, placements
from scanproof.pixels import Mask, Rect

# Each field of the flags: its lowest bit, its width, and the standard tables that it may name.
_CHOICES = {"DH": (2, 2, (4, 5)), "DW": (4, 2, (2, 3)), "BMSIZE": (6, 1, (1,)), "AI": (7, 1, (1,))}
# Table 17, for symbols that are made of others; and the table of the export flags.
_FIXED = {
    "FS": 6,
    "DS": 8,
    "DT": 11,
    "RDW": 15,
    "RDH": 15,
    "RDX": 15,
    "RDY": 15,
    "RSIZE": 1,
    "EX": 1,
}


@dataclass(frozen=True)
class Dictionary:
    symbols: list[Mask]
    contexts: coding.Contexts | None  # if it asks for them to be kept


def read_dictionary(
    data: bytes,
    earlier: Sequence[Dictionary],
    customs: Iterator[huffman.Table],
    budget: coding.Budget,
) -> Dictionary:
    reader, symbols = Reader(data), inherited(earlier, budget)
    flags, tables, template = reader.number(2), None, None
    if field(flags, 0):
        tables = {name: huffman.standard(number) for name, number in _FIXED.items()}
        for name, (lowest, width, standards) in _CHOICES.items():
            tables[name] = coding.chosen_table(field(flags, lowest, width), standards, customs)
    else:
        number = field(flags, 10, 2)
        template = coding.generic_template(number, reader.offsets(1 if number else 4))
    refining = coding.refining_template(reader, field(flags, 12)) if field(flags, 1) else None
    reader.number(4)  # the number exported, which the export flags give again
    budget.count(new := reader.number(4))
    kept = earlier[-1].contexts if earlier and field(flags, 8) else None
    contexts, total = copy.deepcopy(kept) or coding.Contexts(), len(symbols) + new
    values, height = coding.Values(reader, tables, total, refining, contexts, budget), 0
    while len(symbols) < total:
        height += values.value("DH")
        widths = _widths(values, total - len(symbols))
        if refining:
            symbols.extend(_assembled(values, width, height, symbols) for width in widths)
        elif template is not None:
            symbols.extend(values.generic(width, height, template) for width in widths)
        else:
            symbols += _cut_apart(values, list(widths), height)
    return Dictionary(_exported(values, symbols), contexts if field(flags, 9) else None)


def inherited(dictionaries: Sequence[Dictionary], budget: coding.Budget) -> list[Mask]:
    budget.count(sum(len(dictionary.symbols) for dictionary in dictionaries) // 16)
    return [symbol for dictionary in dictionaries for symbol in dictionary.symbols]


def _widths(values: coding.Values, most: int) -> Iterator[int]:
    width = 0
    while (wider := values.value_or_end("DW")) is not None:
        width, most = width + wider, most - 1
        if most < 0 or width < 0:
            raise Jbig2Error("a dictionary does not hold what it announces")
        yield width


def _assembled(values: coding.Values, width: int, height: int, symbols: list[Mask]) -> Mask:
    if (count := values.value("AI")) == 1:
        reference = values.symbol(symbols)
        return values.refined(reference, width, height, values.value("RDX"), values.value("RDY"))
    values.budget.spend(width, height)
    parts = list(placements(values, Layout(max(count, 0)), symbols))
    return TextRegion(Rect(0, 0, width, height), parts).drawn()


def _cut_apart(values: coding.Values, widths: list[int], height: int) -> list[Mask]:
    row, ends = values.collective(sum(widths), height), np.cumsum(widths)
    return [row[:, end - width : end].copy() for width, end in zip(widths, ends, strict=True)]


def _exported(values: coding.Values, symbols: list[Mask]) -> list[Mask]:
    exported, at, is_exporting = [], 0, False
    while at < len(symbols):
        if not 0 <= (run := values.value("EX")) <= len(symbols) - at:
            raise Jbig2Error("a dictionary exports symbols that it does not have")
        exported += symbols[at : at + run] if is_exporting else []
        at, is_exporting = at + run, not is_exporting
    return exported
