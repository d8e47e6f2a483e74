"""A result as a few lines of text."""

from rich.console import Console
from rich.text import Text

from scanproof.report import pairs, summary
from scanproof.results import DocumentResult, Duplicates, Inspection
from scanproof.verdicts import Relation, Verdict

_COLOURS = {
    Verdict.MATCH: "green",
    Verdict.CHANGED: "red",
    Verdict.MARKED: "blue",
    Verdict.INCONCLUSIVE: "yellow",
    Verdict.SUPERSEDED: "red",
    Verdict.UNSIGNED: "red",
    Verdict.UNKNOWN: "yellow",
    Verdict.SUSPECT: "red",
    Verdict.NOTHING_FOUND: "green",
    Verdict.ESTIMATED: "blue",
    Verdict.ERROR: "red",
}
_MOST_FINDINGS = 40


def inert(text: str) -> str:
    """With control characters spelt out, so that a name or a quote cannot drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def show(result: DocumentResult, console: Console, *, brief: bool = False) -> None:
    verdict = result.verdict + " (partial)" * result.partial
    if isinstance(result, Inspection) and result.verdict is Verdict.SUSPECT:
        verdict += f" (score {result.score:.2f})"
    style = f"bold {_COLOURS[result.verdict]}"
    console.print(Text.assemble(f"{inert(result.file)}: ", (verdict, style)), soft_wrap=True)
    if brief or result.error:
        return
    findings = [(page.number, finding) for page in result.pages for finding in page.findings]
    findings.sort(key=lambda entry: entry[1].kind.verdict not in (Verdict.CHANGED, Verdict.SUSPECT))
    lines = [Text(summary.meaning(result))]
    for number, finding in findings[:_MOST_FINDINGS]:
        left, top = finding.box[:2]
        clause = f"clause {inert(finding.clause)}, " if finding.clause else ""
        lines.append(
            Text.assemble(
                f"  page {number}  ",
                (f"{finding.kind:<11} ", _COLOURS[finding.kind.verdict]),
                inert(" ".join(message for message, _ in summary.reasons(finding))),
                (f"  ({clause}{top:.0%} down, {left:.0%} across)", "dim"),
            )
        )
    if len(findings) > _MOST_FINDINGS:
        lines.append(Text(f"  and {len(findings) - _MOST_FINDINGS} more; see --report or --json"))
    for line in [*lines, *(Text(inert(line)) for line in summary.statements(result))]:
        console.print(Text("  ") + line, soft_wrap=True)


def show_groups(result: Duplicates, console: Console, *, brief: bool = False) -> None:
    lines = []
    for group in result.groups:
        lines.append(Text(pairs.title(group), "bold"))
        for pair in group:
            is_form = pair.relation is Relation.SAME_FORM
            names = inert(f": {pair.a} and {pairs.second_name(pair)}")
            lines.append(
                Text.assemble("  ", (pairs.label(pair), "dim" if is_form else "red"), names)
            )
            if not (brief or is_form):
                lines += (Text(f"    {inert(line)}") for line in pairs.statements(pair))
    for line in (*lines, *(Text(inert(line)) for line in (*result.notes, pairs.headline(result)))):
        console.print(line, soft_wrap=True)
