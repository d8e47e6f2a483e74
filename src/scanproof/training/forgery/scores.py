"""Precision, recall, F1 and IoU over pixels."""

from dataclasses import dataclass, field

import numpy as np

from scanproof.pixels import Array, Mask


@dataclass
class PixelScores:
    _counts: list[tuple[int, int, int]] = field(default_factory=list)  # hit, marked, edited

    def add(self, marked: Mask, edited: Mask) -> None:
        hit, own, true = (int(np.count_nonzero(m)) for m in (marked & (edited > 0), marked, edited))
        self._counts.append((hit, own, true))

    def pooled(self) -> dict[str, float]:
        """With the pixels of all images counted together."""
        return _scores(np.sum(self._counts, axis=0, keepdims=True))

    def by_image(self) -> dict[str, float]:
        """The mean over the edited images, which is what DocTamper's papers report."""
        counts = np.array(self._counts)
        return _scores(counts[counts[:, 2] > 0]) if counts[:, 2].any() else {}

    def __str__(self) -> str:
        ways = {"mean of edited images": self.by_image(), "all pixels pooled": self.pooled()}
        return "\n".join(
            f"{way:22} " + "  ".join(f"{name} {value:.3f}" for name, value in scores.items())
            for way, scores in ways.items()
        )


def _scores(counts: Array) -> dict[str, float]:
    hit, marked, edited = counts.T
    wholes = {
        "precision": marked,
        "recall": edited,
        "F1": (marked + edited) / 2,
        "IoU": marked + edited - hit,
    }
    return {name: float((hit / np.maximum(whole, 1)).mean()) for name, whole in wholes.items()}
