"""A past check as the report's viewer shows it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from scanproof import results
from scanproof.advice import for_the_app
from scanproof.report import Checked, groups
from scanproof.report.documents import subject_of
from scanproof.report.sheets import Subject
from scanproof.verdicts import Verdict
from scanproof.web.exhibits import RELEASED, Exhibits, Plain
from scanproof.web.history import History
from scanproof.web.models import Check, Job, State

_KINDS: dict[Job, type[results.DocumentResult]] = {
    Job.COMPARE: results.Comparison,
    Job.VERIFY: results.Verification,
    Job.INSPECT: results.Inspection,
    Job.ODD_PAGES: results.OddPages,
    Job.AGE_ESTIMATE: results.AgeEstimate,
    Job.DECIPHER: results.Deciphered,
}
_NAMES_SHOWN = 3


def subjects_of(
    history: History, check: Check, passwords: Mapping[Path, str] | None = None
) -> list[Subject]:
    if check.state is State.DONE and check.job not in (Job.ADD, Job.AGE_FIT):
        return _stored(history, check.id, check.job, tuple((passwords or {}).items()))
    found = history.read(check.id, "results", [])
    lines = _additions(check, found) if check.job is Job.ADD else check.errors
    is_cut_short = check.state is State.CANCELLED
    verdict = ", ".join(filter(None, [check.state * is_cut_short, check.outcome])) or check.state
    tone = Verdict.ERROR if check.errors else Verdict.BLANK
    return [_reworded(Subject(1, title_of(check), verdict, tone, "", [*lines, *check.notes]))]


def title_of(check: Check) -> str:
    more = len(check.files) - _NAMES_SHOWN
    return ", ".join(check.files[:_NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)


@lru_cache(maxsize=4)  # each page of a review asks again
def _stored(
    history: History, id_: str, job: Job, passwords: tuple[tuple[Path, str], ...]
) -> list[Subject]:
    exhibits = Exhibits(history.folder(id_), dict(passwords))
    found, plain = history.read(id_, "results"), history.read(id_, "exhibits")
    if job is Job.DUPLICATES:
        return [*map(_reworded, groups.subjects_of(*exhibits.duplicates(found, plain)))]
    if plain is None:  # scanproof 0.1 did not keep what it deciphered
        checked = [Checked(_KINDS[job].model_validate(own), [], None, RELEASED) for own in found]
    else:
        checked = [exhibits.checked(_KINDS[job], *own) for own in zip(found, plain, strict=True)]
    return [_reworded(subject_of(own, number)) for number, own in enumerate(checked, 1)]


def _reworded(subject: Subject) -> Subject:
    return replace(subject, statements=[*map(for_the_app, subject.statements)])


def _additions(check: Check, found: list[Plain]) -> Iterator[str]:
    """What did not get in comes first."""
    added = [results.Addition.model_validate(own) for own in found]
    yield from check.errors
    if check.state is State.CANCELLED:
        reached = {own.file for own in added}
        for name in (name for name in check.files if name not in reached):
            was_begun = any(own.startswith(f"{name}/") for own in reached)
            yield f"{name} was {'added only as far as is listed' if was_begun else 'not added'}."
    words = {results.Outcome.ADDED: "was added", results.Outcome.PRESENT: "was there already"}
    yield from (f"{own.file} {words[own.outcome]}." for own in added if not own.error)
