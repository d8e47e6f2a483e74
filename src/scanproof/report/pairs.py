"""The sentences that every report of duplicates shares."""

from collections import Counter
from collections.abc import Sequence

from scanproof.report.record import file_facts, program_with_weights
from scanproof.results import DuplicatePair, Duplicates
from scanproof.verdicts import Relation, Verdict
from scanproof.wording import counted, page_list

INNOCENT_EXPLANATION = (
    "People send documents twice by mistake, and keep drafts. Dust on a letter can make a rescan "
    "look like a version. Colour is not compared."
)


def headline(result: Duplicates) -> str:
    counts = Counter(pair.relation for pair in result.pairs)
    files = counted(len(result.inputs), "file")
    unread = f" {counted(len(result.errors), 'file')} could not be read." * bool(result.errors)
    if result.errors and not result.inputs:
        return f"Nothing was compared.{unread}"
    if not counts:
        return f"No duplicates were found in {files}.{unread}"
    found = ", ".join(
        f"{counts[relation]:,} {relation}" for relation in Relation if counts[relation]
    )
    return f"Pairs found in {files}: {found}.{unread}"


def outcome(result: Duplicates) -> tuple[str, Verdict]:
    """Of the search as a whole, in a word or two, with the verdict whose colour that has."""
    if result.errors:
        return ("incomplete" if result.inputs else Verdict.ERROR), Verdict.ERROR
    if result.pairs:
        return counted(len(result.pairs), "pair"), Verdict.BLANK
    if result.partial:
        return "no duplicates (partial)", Verdict.INCONCLUSIVE
    return "no duplicates", Verdict.NOTHING_FOUND


def files_searched(result: Duplicates) -> str:
    return f"Duplicates among {counted(len(result.inputs) + len(result.errors), 'file')}"


def title(group: Sequence[DuplicatePair]) -> str:
    documents = {(p.a, False) for p in group} | {(p.b, p.b_is_archived) for p in group}
    on_one_form = " on one form" * (group[0].relation is Relation.SAME_FORM)
    return f"Group {group[0].group}: {len(documents):,} documents{on_one_form}"


def label(pair: DuplicatePair) -> str:
    claims_sameness = pair.relation in (Relation.RESCAN, Relation.PARTIAL)
    is_in_doubt = pair.partial or (claims_sameness and not pair.checked)
    return pair.relation + " (not fully checked)" * is_in_doubt


def second_name(pair: DuplicatePair) -> str:
    return pair.b + " (in the archive)" * pair.b_is_archived


def statements(pair: DuplicatePair) -> list[str]:
    places = sum(len(page.differences) for page in pair.pages)
    differing = f" Print differs in {counted(places, 'place')}." * bool(places)
    own, other = (page_list(sorted({getattr(p, side) for p in pair.pages})) for side in "ab")
    meaning = {
        Relation.IDENTICAL: "The files have the same bytes.",
        Relation.RESCAN: "The same print, scanned or saved again."
        if pair.checked
        else "No difference was found where they could be compared.",
        Relation.VERSION: "Mostly the same text, edited or typeset again.",
        Relation.PARTIAL: f"They share {pair.shares[0]:.0%} of the first ({own}) and "
        f"{pair.shares[1]:.0%} of the second ({other}).",
        Relation.SAME_FORM: "One template, with different data.",
    }[pair.relation]
    return [meaning + differing, *pair.notes]


def record(result: Duplicates, checked_by: str | None = None) -> list[tuple[str, str]]:
    files = [("File", file_facts(file)) for file in result.inputs]
    return [*files, ("Program", checked_by or program_with_weights())]
