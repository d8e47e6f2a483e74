"""A past check as the report's viewer shows it."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import HTTPException

from scanproof import results
from scanproof.report import Checked, Review, finding_key, groups, html, write_report
from scanproof.web.exhibits import Exhibits
from scanproof.web.models import Check, Job
from scanproof.web.runner import Runner
from scanproof.workers import Workers

_KINDS: dict[Job, type[results.DocumentResult]] = {
    Job.COMPARE: results.Comparison,
    Job.VERIFY: results.Verification,
    Job.INSPECT: results.Inspection,
    Job.ODD_PAGES: results.OddPages,
    Job.AGE_ESTIMATE: results.AgeEstimate,
}


@dataclass(frozen=True)
class Documents:
    checked: list[Checked]

    def finding_keys(self) -> set[str]:
        return {
            finding_key(document, page.number, number + 1)
            for document, each in enumerate(self.checked, 1)
            for page in each.result.pages
            for number in range(len(page.findings))
        }

    def outline(self, review: Review) -> str:
        return html.outline(self.checked, review)

    def sheet(self, document: int, number: int, workers: Workers) -> str:
        return html.one_sheet(self.checked, document, number, workers)

    def export(self, path: Path, review: Review, workers: Workers) -> None:
        write_report(path, self.checked, workers, review)


@dataclass(frozen=True)
class Pairs:
    result: results.Duplicates
    sides: list[groups.Sides]

    def finding_keys(self) -> set[str]:
        return {str(number + 1) for number in range(len(self.sides))}

    def outline(self, review: Review) -> str:
        return groups.outline(self.result, review)

    def sheet(self, _document: int, number: int, workers: Workers) -> str:
        return groups.one_pair(self.result, self.sides, number, workers)

    def export(self, path: Path, review: Review, workers: Workers) -> None:
        groups.write_groups(path, self.result, self.sides, workers, review)


def view_of(runner: Runner, check: Check) -> Documents | Pairs:
    history = runner.history
    if (plain := history.read(check.id, "exhibits")) is None:
        raise HTTPException(409, "This check has nothing to review, or has not ended.")
    exhibits = Exhibits(history.folder(check.id), runner.passwords.get(check.id))
    found = history.read(check.id, "results", [])
    if check.job is Job.DUPLICATES:
        return Pairs(*exhibits.duplicates(found, plain))
    return Documents(
        [exhibits.checked(_KINDS[check.job], *own) for own in zip(found, plain, strict=False)]
    )


def require_password(runner: Runner, check: Check) -> None:
    if check.needs_password and check.id not in runner.passwords:
        raise HTTPException(423, "Its files need their password again, since it is not stored.")
