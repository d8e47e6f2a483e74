"""Measuring each method on sources that it has not seen, and choosing one or none."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from scanproof.age.methods import Pages, References, Value
from scanproof.pixels import Array
from scanproof.results import AgeMethod, AgeSkill

_MOST_FOLDS = 30
_FEWEST_SOURCES = 5  # with fewer, no result can be told from luck
_CLEAR_GAIN = 0.85  # of the error of guessing
_COVERED = 0.9
# Beyond the farthest that a held-out page lay. Saving a page again moves its texture a little.
_MARGIN, _TEXTURE_MARGIN = 1.25, 1.75
_MOST_TESTED_BLOCKS = 2000
_CONFOUNDED = (
    "Resolution and black-and-white scanning alone tell much of this, so texture was not used. "
    "Scan all the pages alike if you can."
)


def validated(
    references: References, sources: Sequence[str], captures: Array
) -> tuple[AgeSkill, float]:
    """The skill, and how far a page may lie from the nearest reference."""
    values, owners = references.values, np.unique(sources, return_inverse=True)[1]
    # Dealt in the order of their values, so that no fold takes away a whole period or label.
    ranks = {
        s: n
        for n, s in enumerate(
            dict.fromkeys(s for _, s in sorted(zip(values, sources, strict=True)))
        )
    }
    folds = np.array([ranks[source] % _MOST_FOLDS for source in sources])
    answers = {m: _held_out(references, folds, m) for m in ("guessing", "texture", "letterforms")}
    by_capture = References(Pages(captures, references.pages.blocks), values)
    losses = {method: _losses(values, own) for method, own in answers.items()}
    # Holding out a source tips the majority against it, which would flatter the methods.
    constant = _losses(values, references.predicted("guessing", references.pages))
    if constant.mean() < losses["guessing"].mean():
        answers["guessing"] = references.predicted("guessing", references.pages)
    guessing = _losses(values, answers["guessing"])
    leaks = _losses(values, _held_out(by_capture, folds, "letterforms"))
    is_confounded = _is_better(leaks, guessing, owners)
    allowed: list[AgeMethod] = ["letterforms"] if is_confounded else ["letterforms", "texture"]
    usable = [method for method in allowed if _is_better(losses[method], guessing, owners)]
    method: AgeMethod = usable[0] if usable else "guessing"
    # Texture changes with the scanner, so it must clearly beat the letters too.
    if len(usable) > 1 and _is_better(losses["texture"], losses["letterforms"], owners):
        method = "texture"
    figures = {m: float(own.mean()) for m, own in (losses | {"guessing": guessing}).items()}
    are_years, count = isinstance(values[0], int), int(owners.max()) + 1
    level = min(_COVERED * (count + 1) / count, 1)  # conformal, counting sources and not pages
    pairs = Counter(zip(map(str, values), map(str, answers[method]), strict=True))
    labels = sorted(set(map(str, values)))
    skill = AgeSkill(
        pages=len(values),
        sources=count,
        method=method,
        error_years={m: round(error, 1) for m, error in figures.items()} if are_years else None,
        reach_years=math.ceil(np.quantile(losses[method], level, method="higher"))
        if are_years
        else None,
        accuracy=None if are_years else {m: round(1 - error, 3) for m, error in figures.items()},
        confusion=None if are_years else {a: {b: pairs[a, b] for b in labels} for a in labels},
        block_accuracy=round(_as_in_the_paper(references), 3),
        notes=(_CONFOUNDED,) * is_confounded,
    )
    nearest = [
        _without(references, folds == fold)
        .distances(method, references.pages[folds == fold])
        .min(1)
        for fold in np.unique(folds)
    ]
    margin = _TEXTURE_MARGIN if method == "texture" else _MARGIN
    return skill, margin * float(np.concatenate(nearest).max())


def _without(references: References, left_out: Array) -> References:
    kept = [value for value, is_out in zip(references.values, left_out, strict=True) if not is_out]
    return References(references.pages[~left_out], kept)


def _held_out(references: References, folds: Array, method: str) -> list[Value]:
    answers = np.empty(len(folds), object)
    for fold in np.unique(folds):
        asked = folds == fold
        answers[asked] = _without(references, asked).predicted(method, references.pages[asked])
    return list(answers)


def _losses(values: list[Value], answers: list[Value]) -> Array:
    truth, said = np.array(values), np.array(answers)
    return np.asarray(np.abs(truth - said) if isinstance(values[0], int) else truth != said, float)


def _is_better(losses: Array, guessing: Array, owners: Array) -> bool:
    """Clearly, and on enough sources that it is not luck."""
    gains = np.bincount(owners, guessing - losses) / np.bincount(owners)
    if len(gains) < _FEWEST_SOURCES or losses.mean() >= _CLEAR_GAIN * guessing.mean():
        return False
    deviations = 1.96 + 3 / (len(gains) - 1)  # Student's t at 2.5%, for either of two methods
    return bool(gains.mean() > deviations * gains.std(ddof=1) / math.sqrt(len(gains)))


def _as_in_the_paper(references: References) -> float:
    """Each block by its nearest neighbour, which may be from its own page; years as new or old."""
    values = references.values
    if isinstance(values[0], int):
        middle = np.median(np.array(values))
        values = [str(int(year) > middle) for year in values]
    classes = References(references.pages, values)
    blocks, owners = classes.all_blocks
    step = len(blocks) // _MOST_TESTED_BLOCKS + 1
    votes = [
        v for part in np.array_split(blocks[::step], 10) for v in classes.block_votes(part, 1, 1)
    ]
    return float(
        np.mean([vote == values[n] for vote, n in zip(votes, owners[::step], strict=True)])
    )
