"""The glyph network, and how it is trained."""

import logging
import multiprocessing
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scanproof.tampering.glyphs.windows import COLUMNS, ROWS
from scanproof.training.fitting import DEVICE, Descent, export, fit
from scanproof.training.forgery.layers import Residual, conv
from scanproof.training.glyphs.examples import Sources, lot

log = logging.getLogger(__name__)
PAGES, STEPS = 3100, 21_000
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
    windows, is_retyped = (
        torch.cat([torch.from_numpy(np.load(file)[name]).to(DEVICE) for file in files])
        for name in ("arr_0", "arr_1")
    )
    retyped, genuine = is_retyped.nonzero()[:, 0], (~is_retyped).nonzero()[:, 0]
    suspicion = torch.full_like(genuine, 0.5, dtype=torch.float64)
    torch.manual_seed(seed)
    model = GlyphNetwork()

    def loss_of(*_: object) -> Tensor:
        # One false alarm among a page's glyphs spoils it, so the hardest come round most often.
        weights = (suspicion + _EASIEST).cumsum(0)
        drawn = torch.searchsorted(weights, weights[-1] * torch.rand(_GENUINE, device=DEVICE))
        forged = retyped[torch.randint(len(retyped), (_RETYPED,), device=DEVICE)]
        chosen = torch.cat([forged, genuine[drawn]])
        logits = model(_varied(windows[chosen])).float()
        suspicion[drawn] = logits[_RETYPED:].detach().sigmoid().double()
        return functional.binary_cross_entropy_with_logits(logits, is_retyped[chosen].float())

    fit(model, loss_of, steps, folder / "glyphs.pt", seed, Descent(replayed=True))
    export(model, {"input": windows[:1].cpu()}, {"input": [0]}, folder / "glyphs.onnx")
    return folder / "glyphs.onnx"


def _varied(windows: Tensor) -> Tensor:
    """Moved, mirrored and toned, which leaves a glyph as foreign as it was."""
    count = len(windows)
    down, across, side, bend = torch.rand(4, count, 1, 1, device=DEVICE)
    each, rows, columns = (torch.arange(n, device=DEVICE) for n in (count, ROWS, COLUMNS))
    rows = rows[:, None] + (5 * down).long()
    columns = torch.where(side < 0.25, columns.flip(0), columns) + (3 * across).long()
    moved = functional.pad(windows, (1, 1, 2, 2))[each[:, None, None], :, rows, columns] / 230
    toned: Tensor = 230 * moved * (1 + 0.8 * (bend[..., None] - 0.5) * (1 - moved))
    return toned.permute(0, 3, 1, 2)
