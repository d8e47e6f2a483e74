"""The cheap first pass of `inspect`, and the windows that it proposes."""

import numpy as np
import pytest
from paper import LEASE_PDF, rng, scans
from PIL import Image, ImageDraw, ImageFont

from scanproof.layout.word_boxes import find_print
from scanproof.networks import runner
from scanproof.pixels import Rect
from scanproof.tampering import heat, screening
from scanproof.tampering.traces import Traces


def test_windows_lie_on_the_page_and_its_grid_around_what_is_suspect_or_wanted():
    glanced = np.full((100, 80), screening.NOTHING, np.float32)
    glanced[0, 0] = glanced[50, 40:42] = glanced[99, 79] = 5
    wanted = Rect(200, 1200, 300, 1230)
    windows = screening.windows(glanced, [wanted])
    assert len(windows) == 4
    for box in (wanted, Rect(0, 0, 16, 16), Rect(640, 800, 672, 816), Rect(1264, 1584, 1280, 1600)):
        assert any(box.within(window) == box for window in windows)
    assert all(w == w.snapped(8).within(Rect(0, 0, 1280, 1600)) for w in windows)


def test_a_page_that_is_suspect_all_over_costs_a_bounded_number_of_windows():
    assert len(screening.windows(np.ones((400, 400), np.float32), [])) <= 16


@pytest.mark.parametrize("shape", [(1, 1), (63, 65), (800, 130), (129, 1540)])
def test_any_size_is_screened(shape):
    traces = Traces.of(rng().integers(0, 256, shape, np.uint8), None)
    cells = heat.screened_logits(traces, wanted=[Rect.of(traces.luminance)])
    assert heat.per_pixel(cells, shape).shape == shape
    assert np.isfinite(cells).all()


def test_an_edit_on_a_whole_page_is_found_from_a_small_part_of_it(monkeypatch):
    scan = scans(LEASE_PDF)[0].copy()
    word = [word for word in find_print(scan).words if 110 < word.width < 200][20].grown(3)
    draw = ImageDraw.Draw(image := Image.fromarray(scan))
    draw.rectangle(word, int(np.median(scan)))
    draw.text(word.centre, "9,850", 30, ImageFont.load_default(40), "mm")
    seen, run = [], runner.run_named

    def counted(network, inputs):
        seen.append(inputs["pixels"][0, 0].size * (network == "forgery"))
        return run(network, inputs)

    monkeypatch.setattr(runner, "run_named", counted)
    cells = heat.screened_logits(Traces.of(np.asarray(image), None))
    assert (heat.per_pixel(cells, scan.shape)[word.window] > 0).mean() > 0.5
    assert sum(seen) < scan.size / 10
