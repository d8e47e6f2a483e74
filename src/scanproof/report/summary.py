"""The sentences that every form of report shares."""

from collections import Counter

from rapidfuzz.distance import Levenshtein

from scanproof.report import signing, skill
from scanproof.report.record import PROGRAM, file_facts, program_with_weights
from scanproof.results import (
    AgeEstimate,
    Comparison,
    Deciphered,
    DocumentResult,
    Finding,
    Inspection,
    OddPages,
    Suspicion,
    Verification,
)
from scanproof.verdicts import Kind, Verdict
from scanproof.wording import page_list

MEANINGS = {
    Verdict.MATCH: "Every page is there and was checked, and nothing differs.",
    Verdict.CHANGED: "The document differs from the original.",
    Verdict.MARKED: "The print is intact. Handwriting, stamps, entries or imprints were added.",
    Verdict.UNSIGNED: "The print is intact, but a place to sign is empty.",
    Verdict.INCONCLUSIVE: "Nothing differs where it could be checked, but some of it could not be.",
    Verdict.SUPERSEDED: "It agrees with an original that has been withdrawn.",
    Verdict.UNKNOWN: "No original was found: none was added, or the scan is too poor to tell.",
    Verdict.SUSPECT: "There is evidence of editing. Weigh it against its innocent explanations.",
    Verdict.NOTHING_FOUND: "No evidence of editing was found. That proves nothing.",
    Verdict.ESTIMATED: "This is an estimate from the look of the print. A facsimile looks as old.",
    Verdict.DECIPHERED: "This was read from the shapes of its letters. Digits are shown as #.",
    Verdict.ERROR: "The file could not be checked.",
}
_OF_ODD_PAGES = {
    Verdict.SUSPECT: "A page differs from the rest in its paper, its print or its scan.",
    Verdict.NOTHING_FOUND: "No page stands out. One from the same printer and scanner would not.",
    Verdict.INCONCLUSIVE: "No page stands out, but some or all could not be checked.",
}
_OF_PRINT = Kind.REPLACED, Kind.REMOVED, Kind.ADDED
_REWORDED = "Another draft may have been printed, or the change may have been agreed."
_VERSIONS_NAMED = 3
NOT_CHECKED = (
    "The colour of print, the paper, who wrote any handwriting, hidden text and the revocation of "
    "certificates are not checked. A report that finds nothing does not prove a document authentic."
)
NOT_INSPECTED = (
    "An edit that was printed and scanned again seldom shows, and nor does a document that was "
    "made up whole with sums that are right. Whether the content is true is never checked."
)


def reasons(finding: Finding) -> list[tuple[str, str]]:
    """For each kind of evidence in a finding, its message and its innocent explanation."""
    parts = finding.evidence if isinstance(finding, Suspicion) else ()
    if not parts and finding.kind in _OF_PRINT and _has_other_words(finding):
        return [(finding.message, _REWORDED)]
    return [(p.message, p.kind.innocent_explanation) for p in parts or (finding,)]


def _has_other_words(finding: Finding) -> bool:
    """No toner or dust removes a "not", or turns one word into another."""
    old, new = (
        "".join(filter(str.isalnum, text or "")) for text in (finding.original_text, finding.value)
    )
    return finding.value is not None and Levenshtein.distance(old, new) > 1


def meaning(result: DocumentResult) -> str:
    if isinstance(result, AgeEstimate) and result.verdict is Verdict.INCONCLUSIVE:
        return "The model supports no estimate for this document."
    if isinstance(result, Deciphered) and result.verdict is Verdict.INCONCLUSIVE:
        return "Some or all of it could not be deciphered."
    if isinstance(result, OddPages) and result.verdict in _OF_ODD_PAGES:
        return _OF_ODD_PAGES[result.verdict]
    if isinstance(result, Inspection) and result.verdict is Verdict.INCONCLUSIVE:
        return "No evidence of editing was found, but some or all of it could not be checked."
    if result.partial and result.verdict is Verdict.NOTHING_FOUND:
        return "No evidence of editing was found in the part that was checked."
    if result.partial and result.verdict in (Verdict.MATCH, Verdict.MARKED):
        return "No print differs in the part that was checked."
    if result.verdict is Verdict.SUPERSEDED and Kind.UNCHECKED in {f.kind for f in result.findings}:
        return "Where it could be checked, it agrees with an original that has been withdrawn."
    return MEANINGS[result.verdict]


def statements(result: DocumentResult) -> list[str]:
    """What a reader must know beyond the verdict and the findings."""
    if result.error:
        return [result.error]
    lines = _provenance(result) if isinstance(result, Verification) else []
    if counts := Counter(finding.kind for finding in result.findings):
        lines.append("Findings: " + ", ".join(f"{counts[k]} {k}" for k in Kind if counts[k]) + ".")
    if isinstance(result, Comparison) and result.original:
        lines += _against_the_original(result)
    lines += map(signing.digital_statement, result.digital_signatures)
    if isinstance(result, Inspection):
        lines += _checks(result)
    if isinstance(result, AgeEstimate) and result.skill:
        lines += [*filter(None, map(skill.estimate, result.pages)), skill.headline(result.skill)]
    if result.skipped_pages:
        lines.append(f"Left out on request: {page_list(result.skipped_pages)} of the scan.")
    by_note: dict[str, list[int]] = {}
    for page in result.pages:
        for note in page.notes:
            by_note.setdefault(note, []).append(page.number)
    page_notes = [f"{page_list(numbers).capitalize()}: {note}" for note, numbers in by_note.items()]
    return [*lines, *result.notes, *page_notes]


def _against_the_original(result: Comparison) -> list[str]:
    lines = []
    if result.missing_pages:
        lines.append(f"Missing: {page_list(result.missing_pages)} of the original.")
    lines += signing.statements(result.signatures)
    added = (Kind.MARK, Kind.FILLED, Kind.OVERWRITTEN)
    marked = [p.number for p in result.pages if any(f.kind in added for f in p.findings)]
    if marked:
        lines.append(f"Marks or entries are on {page_list(marked)}.")
    elif any(finding.kind is Kind.UNCHECKED for finding in result.findings):
        lines.append("No signature or other mark was found in what could be checked.")
    else:
        lines.append("No page carries a signature or any other mark.")
    for region in result.ignored:
        place = f"page {region.page}" if region.page else "every page"
        edges = ",".join(f"{edge:g}" for edge in region.box)
        lines.append(f"Ignored on request: {edges} on {place} of the original.")
    return lines


def _checks(result: Inspection) -> list[str]:
    applied = dict.fromkeys(kind for page in result.pages for kind in page.checked)
    lines = [f"Looked for: {', '.join(applied)}."] if applied else []
    obstacles: dict[str, tuple[dict[Kind, None], dict[int, None]]] = {}
    for page in result.pages:
        for check in page.not_checked:
            kinds, numbers = obstacles.setdefault(check.message, ({}, {}))
            kinds[check.kind] = numbers[page.number] = None
    for why, (kinds, numbers) in obstacles.items():
        where = "" if len(numbers) == len(result.pages) else f" on {page_list(list(numbers))}"
        lines.append(f"Could not look for {', '.join(kinds)}{where}. {why}")
    return lines


def _provenance(result: Verification) -> list[str]:
    if not result.original:
        return []
    role = "Closest original" if result.verdict is Verdict.CHANGED else "Original"
    withdrawn = f", withdrawn on {result.withdrawn:%Y-%m-%d}" if result.withdrawn else ""
    lines = [f"{role}: {result.original.file} ({result.original.sha256[:12]}){withdrawn}."]
    for other in result.versions[:_VERSIONS_NAMED]:
        facts = [other.sha256[:12], *["withdrawn"] * bool(other.withdrawn)]
        facts.append(f"against it the scan is {other.verdict}" if other.verdict else "not compared")
        lines.append(f"Nearly the same: {other.file} ({'; '.join(facts)}).")
    if (more := result.version_count - _VERSIONS_NAMED) > 0:
        lines.append(f"{more:,} more in the archive are nearly the same, and fit less well.")
    return lines


def record(result: DocumentResult, checked_by: str | None = None) -> list[tuple[str, str]]:
    """What an examiner needs to repeat the check."""
    original = result.original if isinstance(result, Comparison) else None
    files = [("Original", original), *(("Scan", part) for part in result.inputs)]
    rows = [(role, file_facts(file)) for role, file in files if file]
    settings = (
        "Part of the document was left out, as listed above" if result.partial else "Defaults"
    )
    if isinstance(result, Inspection) and result.model:
        settings += f", but with the forgery network {result.model}"
    rows += [("Settings", settings), ("Program", checked_by or program(result))]
    if isinstance(result, AgeEstimate | Deciphered | OddPages):
        return rows
    return [
        *rows,
        ("Not checked", NOT_INSPECTED if isinstance(result, Inspection) else NOT_CHECKED),
    ]


def program(result: DocumentResult) -> str:
    if isinstance(result, AgeEstimate | Deciphered | OddPages):
        return PROGRAM
    return (
        program_with_weights(result.weights)
        if isinstance(result, Inspection)
        else program_with_weights()
    )
