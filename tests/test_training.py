"""Runs where the `train` extra is installed."""

import numpy as np
import onnxruntime
import pytest
from paper import rng

torch = pytest.importorskip("torch")

from scanproof.networks.pair_format import Evidence, pair_channels  # noqa: E402
from scanproof.training import labels, models, recipes  # noqa: E402


def tile():
    original = rng().integers(0, 256, (192, 192), dtype=np.uint8)
    cells = labels.to_cells(labels.blank_labels(original.shape))
    cells[Evidence.DIFFERS, 10:14, 10:14] = labels.YES
    return labels.Tile(original, original, cells)


def test_the_loss_is_zero_only_beyond_both_margins():
    def loss(genuine, tampered):
        return models.two_margin_loss(torch.tensor(genuine), torch.tensor(tampered)).item()

    assert loss(0.8, 0.2) == 0
    assert loss(0.7, 0.5) == pytest.approx(0.4)


def test_the_papers_backbone_has_resnet_50s_size():
    encoder = models.BlockEncoder("resnet50").eval()
    assert sum(p.numel() for p in encoder.parameters()) == pytest.approx(23.5e6, rel=0.01)
    assert encoder(torch.rand(1, 2, 64, 64)).shape == (1, 2048)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_training_resumes_and_exports_a_network_for_any_size(tmp_path):
    recipes.train_pair_network([tile()], tmp_path, steps=1, seed=0)
    weights = recipes.train_pair_network([tile()], tmp_path, steps=2, seed=0)
    assert torch.load(tmp_path / "pair.pt")["step"] == 2
    pair = pair_channels(tile().original[:64], tile().scan[:64])[None]
    (answer,) = onnxruntime.InferenceSession(weights).run(None, {"input": pair})
    assert answer.shape == (1, len(Evidence), 16, 48)
