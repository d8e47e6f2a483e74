"""How findings and page numbers are put into words."""

from collections.abc import Iterable
from itertools import groupby

from scanproof.verdicts import Kind

_PLAIN_AND_QUOTING = {
    Kind.REPLACED: ("Print differs from the original", "Print differs in “{}”"),
    Kind.REMOVED: ("Print of the original is missing", "Print is missing from “{}”"),
    Kind.ADDED: ("Print that is not in the original", "Print was added at “{}”"),
    Kind.MOVED: ("Print stands in another place", "“{}” stands in another place"),
    Kind.MARK: ("Handwriting, a signature or a stamp",) * 2,
}


def described(kind: Kind, quote: str | None, message: str = "") -> str:
    if message:
        return (
            f"{message}: “{quote}”"
            if quote and kind in (Kind.OVERWRITTEN, Kind.REMOVED)
            else message
        )
    plain, quoting = _PLAIN_AND_QUOTING[kind]
    return quoting.format(quote) if quote else plain


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def page_list(numbers: Iterable[int]) -> str:
    """As in "page 2" or "pages 1-3, 7", in the order given."""
    listed = list(numbers)
    runs = [[n for _, n in run] for _, run in groupby(enumerate(listed), lambda p: p[1] - p[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return f"page{'s' * (len(listed) != 1)} {', '.join(spans)}"
