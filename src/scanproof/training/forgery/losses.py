"""The losses of DocForgeNet and of the screening network, on a batch of stored tiles."""

import torch
from torch import Tensor
from torch.nn import functional

from scanproof.documents.jpeg import BLOCK_PX
from scanproof.tampering.traces import GLANCED_GRAIN
from scanproof.training.forgery.layers import grain_of

_PEAK_PX = 32  # about a short word


def network_inputs(tiles: dict[str, Tensor]) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """What `NetworkInput.window` and `glance` give, computed on the device."""
    rgb = tiles["picture"].permute(0, 3, 1, 2).float()
    red, green, blue = rgb[:, :, None].unbind(1)
    grey = ((9798 * red + 19235 * green + 3735 * blue) / 32768 + 0.5).floor()  # as OpenCV rounds
    tones, shared = rgb / 64 - 3, {name: tiles[name] for name in ("table", "history")}
    pixels, glanced = (
        torch.cat(planes, 1).contiguous(memory_format=torch.channels_last)
        for planes in ([tones, grain_of(grey)], [grey / 64 - 3, grain_of(grey, GLANCED_GRAIN)])
    )
    return (
        {"pixels": pixels, "coefficients": tiles["coefficients"], **shared},
        {"pixels": glanced, "colour": tones[..., ::BLOCK_PX, ::BLOCK_PX], **shared},
    )


def forgery_loss(logits: Tensor, edited: Tensor) -> Tensor:
    """The paper's two, and one on each word's peak, since one false peak flags a page."""
    stride = edited.shape[-1] // logits.shape[-1]
    share = functional.avg_pool2d(edited[:, None].float(), stride)
    peaks, touched = (functional.max_pool2d(cells, _PEAK_PX // stride) for cells in (logits, share))
    return (
        5 * functional.binary_cross_entropy_with_logits(logits, share)
        + lovasz_loss(logits.sigmoid().flatten(), share.flatten() >= 0.5)
        + functional.binary_cross_entropy_with_logits(peaks, touched)
    )


def screening_loss(logits: Tensor, edited: Tensor) -> Tensor:
    """A cell counts in full once a quarter of it is edited, so that one letter is worth a look."""
    share = functional.avg_pool2d(edited[:, None].float(), edited.shape[-1] // logits.shape[-1])
    return functional.binary_cross_entropy_with_logits(logits, (4 * share).clamp(max=1))


def lovasz_loss(probabilities: Tensor, truth: Tensor) -> Tensor:
    """The convex extension of 1 - IoU (Berman et al., CVPR 2018), over a whole batch."""
    errors, order = (truth.float() - probabilities).abs().sort(descending=True)
    hits = truth[order].float()
    jaccard = 1 - (hits.sum() - hits.cumsum(0)) / (hits.sum() + (1 - hits).cumsum(0))
    return (errors * jaccard.diff(prepend=jaccard.new_zeros(1))).sum()
