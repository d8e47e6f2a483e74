import numpy as np
from paper import LEASE, LEASE_PDF, pages, rng

from scanproof.layout.ink import resized
from scanproof.layout.segmentation import segment
from scanproof.simulation import captures, graphics
from scanproof.simulation.demo import box_of
from scanproof.simulation.sensor import Sensor


def paragraph_at(layout, text):
    box = box_of(LEASE_PDF, text).scaled(2 / 3)
    return next(paragraph for paragraph in layout.paragraphs if paragraph.box.overlaps(box))


def test_words_lines_tables_and_figures_are_told_apart():
    page = resized(pages(LEASE_PDF)[0], 2 / 3).copy()
    page[1800:2000, 500:1000] = graphics.figure(rng(4), 200, 500)
    layout = segment(page)
    rent = paragraph_at(layout, "$3,850.00")
    assert rent.kind == "text"
    assert len(rent.lines[-1].words) == len(LEASE.clauses[2].text.split())
    assert paragraph_at(layout, "Cleaning").kind == "table"
    assert "figure" in {p.kind for p in layout.paragraphs if 1750 < p.box.top < 2000}


def test_the_simulator_repeats_itself_for_a_seed_and_no_other():
    def simulated(seed):
        random = rng(seed)
        sheet = captures.printed(pages(LEASE_PDF)[0][300:900, 300:900], random)
        return captures.scanned(sheet, random, Sensor.scanner(random))

    assert np.array_equal(simulated(1), simulated(1))
    assert not np.array_equal(simulated(1), simulated(2))
