"""Runs where the `train` extra is installed."""

import io

import numpy as np
import pytest
import reportlab
from paper import LEASE_PDF, rng, saved, scans
from PIL import Image

torch = pytest.importorskip("torch")
lmdb = pytest.importorskip("lmdb")

from scanproof import ScanproofError  # noqa: E402
from scanproof.networks.forgery_options import Fusion, Size  # noqa: E402
from scanproof.pixels import Rect  # noqa: E402
from scanproof.simulation.forgeries import Forger, Forgery, Material  # noqa: E402
from scanproof.simulation.saving import Jpeg, RealTables  # noqa: E402
from scanproof.tampering import heat  # noqa: E402
from scanproof.tampering.outcomes import Engine  # noqa: E402
from scanproof.tampering.traces import NetworkInput, Traces  # noqa: E402
from scanproof.training.forgery import losses, recipe  # noqa: E402
from scanproof.training.forgery.labelled import Labelled  # noqa: E402
from scanproof.training.forgery.network import DocForgeNet  # noqa: E402
from scanproof.training.forgery.pool import Pool  # noqa: E402
from scanproof.training.forgery.scores import PixelScores  # noqa: E402
from scanproof.training.forgery.sources import sources_of  # noqa: E402
from scanproof.training.muon import Muon  # noqa: E402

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
    assert losses.lovasz_loss(torch.tensor([1.0, 1, 0, 1, 0]), truth).item() == pytest.approx(0.5)


def test_training_gives_the_networks_what_inspect_gives_them():
    page = NetworkInput(Traces.of(rng().integers(90, 160, (64, 96, 3), np.uint8), None))
    box = Rect(0, 0, 96, 64)
    tiles = {name: torch.tensor(array[None]) for name, array in page.stored(box).items()}
    wanted = page.window(box), page.glance(box)
    for tensors, arrays in zip(losses.network_inputs(tiles), wanted, strict=True):
        assert tensors.keys() == arrays.keys()
        assert all(np.allclose(tensors[name][0], arrays[name], atol=1e-5) for name in arrays)


def test_the_pool_draws_only_the_latest_rows():
    pool = Pool(4)
    pool.add({"number": np.arange(3)})
    assert set(pool.sample(200)["number"].tolist()) == {0, 1, 2}
    pool.add({"number": np.arange(3, 6)})
    assert set(pool.sample(200)["number"].tolist()) == {2, 3, 4, 5}


def test_muon_takes_the_steps_of_pytorchs_own():
    kernel = torch.randn(32, 8, 3, 3)
    start, matrix = (kernel.flatten(1).clone() for _ in range(2))
    own = Muon([kernel], torch.tensor(0.01))
    other = torch.optim.Muon([matrix], 0.01, weight_decay=0.03, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        kernel.grad = torch.randn_like(kernel)
        matrix.grad = kernel.grad.flatten(1).clone()
        own.step()
        other.step()
    assert (kernel.flatten(1) - matrix).norm() < 0.05 * (matrix - start).norm()


def test_no_file_is_both_trained_and_calibrated_on_and_none_is_for_measuring(tmp_path):
    rows = [f"{number}.jpg\t{'train' if number < 40 else 'measure'}" for number in range(60)]
    (index := tmp_path / "index.tsv").write_text("\n".join(["file\tuse", *rows]))
    first, second = (sources_of([index], None, calibrating=own).jpegs for own in (False, True))
    assert sorted(int(path.stem) for path in [*first, *second]) == list(range(40))
    assert 0 < len(second) < len(first)
    with pytest.raises(ScanproofError, match="no JPEG tables"):
        sources_of([index], tmp_path, calibrating=False)


def test_real_tables_are_written_into_the_file():
    tables = np.arange(2, 66)[None]
    encoders, picture = RealTables(tables, 2 * tables), np.zeros((16, 16, 3), np.uint8)
    files = [encoders(np.random.default_rng(n), 60, 90).encode(picture) for n in range(20)]
    written = [[list(t) for t in Image.open(io.BytesIO(f)).quantization.values()] for f in files]
    assert [tables[0].tolist(), (2 * tables[0]).tolist()] in written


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
