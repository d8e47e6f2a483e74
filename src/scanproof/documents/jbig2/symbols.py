"""The symbols of a page and their places, without composing it."""

from collections.abc import Iterable

from scanproof.documents.jbig2 import coding, huffman
from scanproof.documents.jbig2.dictionaries import Dictionary, inherited, read_dictionary
from scanproof.documents.jbig2.segments import Segment, Type
from scanproof.documents.jbig2.text_regions import TextRegion, read_region

_TEXT = (Type.TEXT, Type.LOSSLESS_TEXT)
_OTHER_REGIONS = (4, 20, 22, 23, 36, 38, 39, 40, 42, 43)  # held back, halftone, generic, refined


def is_symbol_coded(segments: Iterable[Segment]) -> bool:
    """Whether text regions make up the whole page."""
    types = {segment.type for segment in segments}
    return not types.isdisjoint(_TEXT) and types.isdisjoint(_OTHER_REGIONS)


def text_regions(segments: Iterable[Segment]) -> list[TextRegion]:
    """From the shared segments followed by one page's. Raises `Jbig2Error`."""
    dictionaries: dict[int, Dictionary] = {}
    tables: dict[int, huffman.Table] = {}
    regions, budget = [], coding.Budget()
    for segment in segments:
        earlier = [dictionaries[n] for n in segment.referred if n in dictionaries]
        customs = (tables[n] for n in segment.referred if n in tables)
        if segment.type == Type.TABLE:
            tables[segment.number] = huffman.custom(segment.data)
        elif segment.type == Type.DICTIONARY:
            budget.spend(256, 256)  # for its contexts
            dictionaries[segment.number] = read_dictionary(segment.data, earlier, customs, budget)
        elif segment.type in _TEXT:
            regions.append(read_region(segment.data, inherited(earlier, budget), customs, budget))
    return regions
