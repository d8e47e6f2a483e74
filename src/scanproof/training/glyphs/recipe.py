"""The glyph network, and how it is trained."""

import logging
import multiprocessing
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.pixels import Array
from scanproof.tampering.glyphs.windows import COLUMNS, ROWS
from scanproof.training.fitting import DEVICE, as_input, export, fit
from scanproof.training.forgery.layers import Residual, conv
from scanproof.training.glyphs.examples import Sources, lot

log = logging.getLogger(__name__)
PAGES, STEPS = 2500, 15_000
_PAGES_A_FILE = 100
_RETYPED, _GENUINE = 40, 88  # in a step
_EASIEST = 0.02  # a genuine window is drawn by how suspect it last looked, plus this


class GlyphNetwork(nn.Module):
    """From `Windows.around` to the logit that the glyph in the middle was retyped."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(conv(3, 16, 4, 2), conv(16, 32, 3, 2), Residual(conv(32, 32, 3))),
            *(conv(32, 48, 3, 2), Residual(conv(48, 48, 3)), Residual(conv(48, 48, 3))),
            nn.AvgPool2d((ROWS // 8, 1)),  # columns stay apart, so that the middle one is known
            *(nn.Flatten(), nn.Linear(48 * COLUMNS // 8, 64), nn.ReLU(), nn.Linear(64, 1)),
        )

    def forward(self, input: Tensor) -> Tensor:
        return self.layers(input.float() / 128)[:, 0]  # type: ignore[no-any-return]


def examples(sources: Sources, folder: Path, pages: int, seed: int) -> list[Path]:
    """Files that are there already are kept."""
    paths = []
    with multiprocessing.get_context("spawn").Pool(None, cv2.setNumThreads, (1,)) as processes:
        for first in range(0, pages, _PAGES_A_FILE):
            paths.append(path := folder / f"glyphs-{seed}-{first}.npz")
            if not path.exists():
                numbers = range(first, min(first + _PAGES_A_FILE, pages))
                lots = processes.map(partial(lot, sources, seed), numbers)
                np.savez(
                    path.with_suffix(".part.npz"), *map(np.concatenate, zip(*lots, strict=True))
                )
                path.with_suffix(".part.npz").replace(path)
                log.info("%d of %d pages were made", numbers.stop, pages)
    return paths


def train(files: list[Path], folder: Path, steps: int, seed: int) -> Path:
    windows, is_retyped = (np.concatenate([np.load(f)[f"arr_{n}"] for f in files]) for n in (0, 1))
    retyped, genuine = np.flatnonzero(is_retyped), np.flatnonzero(~is_retyped)
    suspicion = np.full(len(genuine), 0.5)
    torch.manual_seed(seed)
    model = GlyphNetwork()

    def loss_of(_: int, rng: Generator) -> Tensor:
        # One false alarm among a page's glyphs spoils it, so the hardest come round most often.
        weights = (suspicion + _EASIEST).cumsum()
        drawn = np.searchsorted(weights, rng.uniform(0, weights[-1], _GENUINE))
        chosen = np.concatenate([rng.choice(retyped, _RETYPED), genuine[drawn]])
        with torch.autocast("cpu", enabled=False):  # most CPUs are far slower in bfloat16
            logits = model(as_input(_varied(windows[chosen], rng))).float()
        suspicion[drawn] = logits[_RETYPED:].detach().sigmoid().cpu().numpy()
        wanted = torch.from_numpy(is_retyped[chosen]).to(DEVICE).float()
        return functional.binary_cross_entropy_with_logits(logits, wanted)

    fit(model, loss_of, steps, folder / "glyphs.pt", seed)
    export(model, {"input": torch.from_numpy(windows[:1])}, {"input": [0]}, folder / "glyphs.onnx")
    return folder / "glyphs.onnx"


def _varied(windows: Array, rng: Generator) -> Array:
    """Moved, mirrored and toned, which leaves a glyph as foreign as it was."""
    x, y = rng.integers(1, 4), rng.integers(5)
    padded = np.pad(windows, ((0, 0), (0, 0), (2, 2), (2, 2)))
    moved = padded[..., y : y + ROWS, x : x + COLUMNS] / np.float32(230)
    is_mirrored = rng.random(len(moved)) < 0.25
    moved[is_mirrored] = moved[is_mirrored, ..., ::-1]
    bend = rng.uniform(-0.4, 0.4, (len(moved), 1, 1, 1)).astype(np.float32)
    return np.asarray(230 * moved * (1 + bend * (1 - moved)))
