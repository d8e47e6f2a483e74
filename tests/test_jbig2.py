import contextlib

import jbig2_files
import numpy as np
import pytest
from paper import pages, rng, saved

from scanproof import ScanproofError
from scanproof.documents import reading
from scanproof.documents.jbig2 import arithmetic, coding, huffman, segments, symbols
from scanproof.documents.jbig2.reader import Jbig2Error, Reader
from scanproof.documents.source import as_source
from scanproof.layout.pieces import pieces_of
from scanproof.simulation.invoices import invoice

SMALL = [
    (rng(n).random(shape) < 0.5).astype(np.uint8) for n, shape in enumerate([(9, 7), (14, 20)])
]
PLACES = [(1, 5, 0), (0, 60, 150), (1, 90, 300)]
FILE = jbig2_files.file((200, 400), SMALL, PLACES)


def regions(file):
    shared, (page,) = segments.pages_of_file(file)
    return symbols.text_regions(shared + page)


def test_symbols_come_with_their_places_and_agree_with_pdfium(tmp_path):
    (page,) = reading.open_document(as_source(FILE, tmp_path), tmp_path).pages
    pieces = pieces_of(page, reading.render(page))
    assert pieces.boxes[:, :2].tolist() == [list(place[1:]) for place in PLACES]
    assert np.array_equal(pieces.pixels[slice(*pieces.starts[1:3])], SMALL[0].ravel())
    assert np.array_equal(reading.render(page, pixels=1) < 128, regions(FILE)[0].drawn())


def test_a_jb2_file_is_ordinary_input(checker, archive):
    ink = (pages(invoice(1))[0] < 128).astype(np.uint8)
    file = jbig2_files.file(ink.shape[::-1], [ink], [(0, 0, 0)])
    assert checker.compare(invoice(1), file).verdict == "match"
    archive.add(file)
    assert archive.verify(invoice(1)).original.size == len(file)
    assert checker.inspect(file).verdict == "inconclusive"


def test_a_cut_off_file_is_an_error(tmp_path):
    for length in range(9, len(FILE)):
        with pytest.raises(ScanproofError, match="damaged JBIG2"):
            reading.open_document(as_source(FILE[:length], tmp_path), tmp_path)


def test_the_arithmetic_decoder_on_the_standards_test_sequence():
    """T.88, H.2: 256 decisions in one context."""
    coded = "84C73BFCE1A1430402200000410DBB86F431 80 77 88FF37471ADB6ADFFFAC"
    data, bits = np.frombuffer(bytes.fromhex(coded), np.uint8), np.zeros((1, 256), np.uint8)
    none = np.zeros((0, 2), np.int64)
    arithmetic.fill(data, arithmetic.started(data), np.zeros(1, np.uint8), bits, none, bits, none)
    assert np.packbits(bits).tobytes().hex().startswith("00020051000000c00352872aaaaaaaaa82c0")


@pytest.mark.parametrize("number", range(1, 16))
def test_every_standard_table_is_a_complete_code(number):
    for start in range(2**10):
        value = huffman.standard(number).value(Reader((start << 54).to_bytes(8)))
        assert value is None or abs(value) < 2**33


def test_a_fax_coded_row_of_symbols():
    tiff = saved(SMALL[1] > 0, "TIFF", compression="group4")
    fax = tiff[8 : int.from_bytes(tiff[4:8], "little")]
    size = jbig2_files.Bits()
    size.coded(len(fax), jbig2_files.B1)
    tables = {"BMSIZE": huffman.standard(1)}
    values = coding.Values(
        Reader(size.whole_bytes(fax)), tables, 1, None, coding.Contexts(), coding.Budget()
    )
    assert np.array_equal(values.collective(20, 14), SMALL[1])


def test_damaged_streams_raise_one_error_and_nothing_else():
    random, outcomes = rng(), set()
    for _ in range(1500):
        damaged = bytearray(FILE)
        if random.random() < 0.5:  # the flags, which also bring in arithmetic coding and refinement
            for flags in (24, FILE.rindex(b"\x00\x11\x00\x00")):
                damaged[flags : flags + 2] = random.bytes(2)
        for at in random.integers(13, len(FILE), random.integers(4)):
            damaged[at] = random.choice([0, 1, 255, random.integers(256)])
        outcome = "refused"
        with contextlib.suppress(Jbig2Error):
            shared, held = segments.pages_of_file(bytes(damaged))
            outcome = len(symbols.text_regions(shared + held[0]))
        outcomes.add(outcome)
    assert {"refused", 1} <= outcomes
