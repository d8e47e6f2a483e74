"""An age model's measured skill, and its estimates, in words."""

from scanproof.results import AgeSkill, DatedPage

_METHODS = {
    "letterforms": "the shapes and spacing of letters",
    "texture": "texture",
    "guessing": "guessing",
}


def headline(skill: AgeSkill) -> str:
    if skill.method == "guessing":
        why = " It takes five sources to tell skill from luck." * (skill.sources < 5)
        return f"This model does no better than guessing on sources that it has not seen.{why}"
    own, guessing = _figure(skill, skill.method), _figure(skill, "guessing")
    return f"On sources that it has not seen, this model is {own}; guessing is {guessing}."


def account(skill: AgeSkill) -> list[str]:
    lines = [
        headline(skill),
        f"{skill.pages:,} pages from {skill.sources:,} sources, with whole sources held out:",
    ]
    for method, words in _METHODS.items():
        lines.append(f"  {words}: {_figure(skill, method)}{' (used)' * (method == skill.method)}")
    if skill.reach_years is not None:
        lines.append(f"A 90% range reaches {skill.reach_years} years to either side.")
    if skill.confusion:
        width = max(6, *map(len, skill.confusion))
        rows = [["", *skill.confusion]]
        rows += ([label, *map(str, row.values())] for label, row in skill.confusion.items())
        lines.append("True labels down, answers across:")
        lines += ["".join(cell.rjust(width + 2) for cell in row) for row in rows]
    task = "the label" if skill.confusion else "new from old"
    lines.append(
        f"By the paper's protocol, texture tells {task} in {skill.block_accuracy:.1%} of "
        "blocks. There a block's own source is among its neighbours, so this says nothing about "
        "other documents."
    )
    return [*lines, *skill.notes]


def estimate(page: DatedPage) -> str | None:
    low, high = page.year_range or (None, None)
    answer = page.label or (page.year and f"about {page.year}; 90% range {low} to {high}")
    answer = answer or (page.year_range and f"anything from {low} to {high}") or "no estimate"
    similar = ", ".join(f"{own.file} p. {own.page} ({own.value})" for own in page.similar)
    return f"Page {page.number}: {answer}. Most similar: {similar}." if similar else None


def _figure(skill: AgeSkill, method: str) -> str:
    if skill.error_years:
        return f"off by {skill.error_years[method]:.0f} years on average"
    return f"right for {(skill.accuracy or {})[method]:.0%} of pages"
