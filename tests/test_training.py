"""Runs where the `train` extra is installed."""

import numpy as np
import onnxruntime
import pytest
from paper import LEASE_PDF, rng, scans

torch = pytest.importorskip("torch")

from scanproof.networks.pair_format import Evidence, pair_input  # noqa: E402
from scanproof.training.pair import glyph_means, labels, material, models, pool, recipe  # noqa: E402


def tile():
    original = rng().integers(0, 256, (labels.TILE_PX,) * 2, dtype=np.uint8)
    cells = labels.to_cells(labels.blank_labels(original.shape))
    cells[Evidence.DIFFERS, ::9, ::9] = labels.YES
    return labels.Tile(original, original, np.zeros_like(original), cells)


def test_the_loss_is_zero_only_beyond_both_margins():
    def loss(genuine, tampered):
        is_genuine = torch.tensor([True, False])
        return models.two_margin_loss(torch.tensor([genuine, tampered]), is_genuine, ~is_genuine)

    assert loss(0.98, 0.7) == 0
    assert loss(0.92, 0.7) > loss(0.98, 0.8) > 0


def test_the_papers_backbone_has_resnet_50s_size():
    encoder = models.BlockEncoder("resnet50").eval()
    assert sum(p.numel() for p in encoder.parameters()) == pytest.approx(23.5e6, rel=0.01)
    assert encoder(torch.zeros(1, 1, 64, 64, dtype=torch.uint8)).shape == (1, 2048)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_training_resumes_and_exports_a_network_for_any_size(tmp_path):
    tiles = pool.TilePool(2)
    tiles.add(*pool.stacked([tile()]))
    recipe.train(tiles, tmp_path, steps=1, crops=4, seed=0)
    weights, _, _ = recipe.train(tiles, tmp_path, steps=2, crops=4, seed=0)
    assert torch.load(tmp_path / "pair-compact.pt")["step"] == 2
    strip = tile().original[:64]
    pair = pair_input(strip, strip, np.zeros_like(strip))[None]
    (answer,) = onnxruntime.InferenceSession(weights).run(None, {"input": pair})
    assert answer.shape == (1, len(Evidence), 16, 96)


def test_an_original_made_from_a_scans_own_glyphs_says_nearly_the_same(tmp_path, compare):
    glyph_means.prepare(scans(LEASE_PDF)[0], [], tmp_path, "lease")
    original, capture, _ = material.sample(tmp_path, material.Source.AVERAGED, rng())
    assert not np.array_equal(original, capture)
    findings = compare(LEASE_PDF, original).findings  # averaging can turn a letter into its like
    assert sum(finding.kind.verdict == "changed" for finding in findings) <= 1
