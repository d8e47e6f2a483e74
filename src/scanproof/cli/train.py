"""`scanproof train` and `scanproof benchmark`."""

import logging
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from scanproof.cli import console
from scanproof.errors import ScanproofError
from scanproof.networks.forgery_options import Fusion, Size
from scanproof.outputs import made_folder

app = typer.Typer(no_args_is_help=True, help="Rebuild a shipped network, or fine-tune one.")
Folder = Annotated[
    Path, typer.Option(help="For examples, checkpoints and the result. A second run resumes.")
]
Steps = Annotated[int | None, typer.Option(min=1, help="By default, as shipped.")]
Captures = Annotated[
    Path | None, typer.Option(exists=True, help="An index.tsv of real captures to learn from.")
]
Scans = Annotated[
    list[Path] | None,
    typer.Option(exists=True, help="An index.tsv of real scans without originals. Repeatable."),
]
Documents = Annotated[
    list[Path] | None,
    typer.Option(exists=True, help="A PDF to print through Poppler and Ghostscript. Repeatable."),
]
Tiles = Annotated[int, typer.Option(min=40, help="Tiles to hold at once, at 0.5 MB each.")]
Genuine = Annotated[
    list[Path] | None,
    typer.Option(exists=True, help="An index.tsv of real pages to make forgeries on. Repeatable."),
]
JpegTables = Annotated[
    Path | None,
    typer.Option(exists=True, help="A folder with luminance.json and chrominance.json."),
]
_FOLDER = Path("training-run")
_LABELLED = "A folder of images and masks, or an LMDB in DocTamper's layout."


class Backbone(StrEnum):
    COMPACT = "compact"
    RESNET50 = "resnet50"


@app.command()
def pair(
    folder: Folder = _FOLDER,
    captures: Captures = None,
    scans: Scans = None,
    documents: Documents = None,
    tiles: Tiles = 16_000,
    steps: Steps = None,
    crops: Annotated[int, typer.Option(min=20, help="In each step.")] = 256,
    backbone: Backbone = Backbone.COMPACT,
    seed: int = 0,
) -> None:
    """The networks of `compare`, together: both pair networks and the block encoder."""
    _start(folder)
    from scanproof.training.pair import gathering, pool, recipe

    if not (material := folder / "material").exists():
        gathering.gather(material, captures, scans or [], documents or [], seed)
    with pool.filled_pool(tiles, material, seed, first=min(tiles, 1000)) as examples:
        for path in recipe.train(examples, folder, steps or recipe.STEPS, crops, seed, backbone):
            print(path)


@app.command()
def judge(
    folder: Folder = _FOLDER,
    pages: Annotated[int, typer.Option(min=20, help="Pages to edit and compare.")] = 700,
    seed: int = 0,
) -> None:
    """The weights by which `compare` joins its witnesses. It uses the installed networks."""
    from scanproof.training.pair.judge_fitting import fit_judge

    weights = fit_judge(made_folder(folder) / "material", pages, seed)
    (folder / "judge.json").write_text(weights)
    print(folder / "judge.json")


@app.command()
def reader(
    folder: Folder = _FOLDER, scans: Scans = None, steps: Steps = None, seed: int = 0
) -> None:
    """The quick reader, for scans that were typeset again. `--scans` gives it real signatures."""
    _start(folder)
    from scanproof.training.pair import gathering
    from scanproof.training.reader import recipe

    if not (material := folder / "material").exists():
        gathering.gather(material, None, scans or [], [], seed)
    print(recipe.train(folder, steps or recipe.STEPS, seed))


app.command("encoder", help="The same as `pair`, which trains the block encoder too.")(pair)


@app.command()
def forgery(
    data: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help=f"Fine-tune. {_LABELLED}")
    ] = None,
    folder: Folder = _FOLDER,
    genuine: Genuine = None,
    jpeg_tables: JpegTables = None,
    tiles: Annotated[int, typer.Option(min=200, help="To hold at once, at 0.4 MB each.")] = 10_000,
    batch: Annotated[int, typer.Option(min=2, help="Tiles in each step.")] = 16,
    steps: Steps = None,
    size: Size = Size.COMPACT,
    fusion: Fusion = Fusion.DCT_TRANSFORMER,
    seed: int = 0,
) -> None:
    """The networks of `inspect`, together on simulated forgeries; or DocForgeNet on your data."""
    _start(folder)
    from scanproof.training.forgery import recipe
    from scanproof.training.forgery.labelled import Labelled
    from scanproof.training.forgery.sources import sources_of

    run = recipe.Run(folder, size, fusion, steps, seed)
    if data:
        print(recipe.fine_tune(Labelled(data), run))
    else:
        sources = sources_of(genuine or [], jpeg_tables, calibrating=False)
        print(*recipe.train(sources, run, tiles, batch), sep="\n")


app.command("altered-text", help="The same as `forgery`, which trains the classifier too.")(forgery)


@app.command()
def glyphs(
    folder: Folder = _FOLDER,
    scans: Scans = None,
    documents: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="A PDF to take screenshots of. Repeatable."),
    ] = None,
    pages: Annotated[int | None, typer.Option(min=1, help="To retype characters on.")] = None,
    steps: Steps = None,
    seed: int = 0,
) -> None:
    """The network of `inspect` that finds a retyped character."""
    _start(folder)
    from scanproof.training.glyphs import recipe
    from scanproof.training.glyphs.examples import sources_of

    files = recipe.examples(
        sources_of(scans or [], documents or []), folder, pages or recipe.PAGES, seed
    )
    print(recipe.train(files, folder, steps or recipe.STEPS, seed))


@app.command()
def calibration(
    documents: Annotated[
        list[Path], typer.Argument(exists=True, help="Born-digital PDFs that were not trained on.")
    ],
    folder: Folder = _FOLDER,
    genuine: Genuine = None,
    jpeg_tables: JpegTables = None,
    pages: Annotated[int, typer.Option(min=20, help="Pages to make and examine.")] = 1200,
    seed: int = 0,
) -> None:
    """The weights by which `inspect` joins its detectors. It uses the installed networks."""
    from scanproof.training.forgery import calibration as recipe
    from scanproof.training.forgery.sources import sources_of
    from scanproof.training.forgery.unseen import UnseenPages

    unseen = UnseenPages(documents, folder / "unseen", recipe.SHEETS, seed)
    real = sources_of(genuine or [], jpeg_tables, calibrating=True)
    surveys = [recipe.surveyed(recipe.page_file(unseen, n, seed, real)) for n in range(pages)]
    print(recipe.write(recipe.fitted(surveys), folder / "calibration.json"))


def benchmark(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help=_LABELLED)],
    model: Annotated[Path | None, typer.Option(help="By default, the shipped network.")] = None,
) -> None:
    """Pixel precision, recall, F1 and IoU of the forgery network on labelled images."""
    from scanproof.tampering import heat, tasks
    from scanproof.tampering.outcomes import Engine
    from scanproof.training.forgery.labelled import Labelled
    from scanproof.training.forgery.scores import PixelScores

    if model:
        tasks.check_model(model)
    images, scores = Labelled(data), PixelScores()
    with console.progress_bar("Scoring images", shown=True) as progress:
        for index in range(len(images)):
            traces, edited = images[index]
            scores.add(heat.per_pixel(heat.logits(traces, Engine(model)), edited.shape) > 0, edited)
            if progress:
                progress("", index + 1, len(images))
    print(f"{len(images)} images\n{scores}")


def _start(folder: Path) -> None:
    if not (find_spec("torch") and find_spec("onnx")):
        raise ScanproofError("training needs PyTorch", "Install scanproof with its `train` extra.")
    made_folder(folder)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
