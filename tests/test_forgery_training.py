"""Runs where the `train` extra is installed."""

import numpy as np
import pytest
import reportlab
from paper import LEASE_PDF, rng, saved, scans

torch = pytest.importorskip("torch")
lmdb = pytest.importorskip("lmdb")

from scanproof import ScanproofError  # noqa: E402
from scanproof.networks.forgery_options import Fusion, Size  # noqa: E402
from scanproof.simulation.forgeries import Forger, Forgery, Material  # noqa: E402
from scanproof.simulation.saving import Jpeg  # noqa: E402
from scanproof.tampering import heat  # noqa: E402
from scanproof.tampering.outcomes import Engine  # noqa: E402
from scanproof.tampering.traces import Traces  # noqa: E402
from scanproof.training.forgery import recipe  # noqa: E402
from scanproof.training.forgery.labelled import Labelled  # noqa: E402
from scanproof.training.forgery.network import DocForgeNet  # noqa: E402
from scanproof.training.forgery.scores import PixelScores  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def forged(kind=Forgery.SPLICE):
    page, other = (Material(scans(LEASE_PDF)[0][y : y + 512, 256:896]) for y in (400, 1403))
    forger = Forger(page, other, [f"{reportlab.__path__[0]}/fonts/Vera.ttf"], rng())
    box = next(filter(None, (forger.forge(kind) for _ in range(20))))
    return page.picture[..., 0], forger, box


@pytest.mark.parametrize("kind", [Forgery.COPY_MOVE, Forgery.SPLICE, Forgery.RETYPE])
def test_a_forgery_changes_what_its_mask_says_and_nothing_else(kind):
    before, forger, box = forged(kind)
    changed = before != forger.picture
    assert changed[box.window].mean() > 0.1
    assert forger.edited.sum() == box.area
    assert not changed[forger.edited == 0].any()


def test_one_definition_gives_the_papers_size_and_every_fusion(tmp_path):
    assert sum(p.numel() for p in DocForgeNet(Size.PAPER).parameters()) == pytest.approx(32e6, 0.1)
    traces = Traces.of(rng().integers(0, 256, (100, 170), np.uint8), None)
    for fusion in Fusion:
        network = recipe.exported(DocForgeNet(fusion=fusion), tmp_path / f"{fusion}.onnx")
        assert heat.logits(traces, Engine(network)).shape == (25, 43)


def test_the_lovasz_loss_of_hard_answers_is_one_minus_their_iou():
    truth = torch.tensor([1, 1, 1, 0, 0]).bool()
    assert recipe.lovasz_loss(torch.tensor([1.0, 1, 0, 1, 0]), truth).item() == pytest.approx(0.5)


def test_pixel_scores():
    scores = PixelScores()
    scores.add(np.array([1, 1, 0, 0]) > 0, np.array([1, 0, 0, 0]))
    scores.add(np.array([1, 1, 0, 0]) > 0, np.zeros(4))
    assert scores.by_image() == pytest.approx(
        {"precision": 0.5, "recall": 1, "F1": 2 / 3, "IoU": 0.5}
    )
    assert scores.pooled()["precision"] == 0.25


@pytest.fixture
def labelled(tmp_path):
    _, forger, _ = forged()
    image, mask = Jpeg(92).encode(forger.picture), saved(forger.edited, "PNG")
    files = {"two/images/a.jpg": image, "two/masks/a.png": mask}
    files |= {"one/a.jpg": image, "one/a_mask.png": saved(forger.edited * 255, "PNG")}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    with lmdb.open(str(tmp_path / "lmdb")) as database, database.begin(write=True) as entries:
        entries.put(b"num-samples", b"1")
        entries.put(b"image-000000000", image)
        entries.put(b"label-000000000", mask)
    return tmp_path


def test_the_benchmark_gives_one_figure_on_every_layout(labelled, run):
    (printed,) = {run("benchmark", layout).stdout for layout in ("one", "two", "lmdb")}
    assert float(printed.split("F1 ")[1][:5]) > 0.5
    (labelled / "two/masks/a.png").rename(labelled / "two/masks/b.png")
    with pytest.raises(ScanproofError, match=r"b\.png has no image"):
        Labelled(labelled / "two")


def test_fine_tuning_starts_from_the_shipped_weights_and_inspect_uses_it(labelled, checker):
    model = recipe.fine_tune(Labelled(labelled / "lmdb"), recipe.Run(labelled, steps=2))
    traces, _ = Labelled(labelled / "lmdb")[0]
    tuned, shipped = heat.logits(traces, Engine(model)).ravel(), heat.logits(traces).ravel()
    assert 0.8 < np.corrcoef(tuned, shipped)[0, 1] < 1
    assert checker.inspect(labelled / "one/a.jpg", model=model).model == str(model)
