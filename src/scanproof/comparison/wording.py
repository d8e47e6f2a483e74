"""How findings are put into words."""

from scanproof.verdicts import Kind

JBIG2_NOTE = (
    "This page is compressed with JBIG2, and scanners that use it can swap look-alike digits. "
    "Check the differences on the paper itself."
)
EXTRA_PAGE = "This page is not in the original, or is there a second time"
IMPRINT = "A machine's line in the margin: “{}”"
_LONGEST_QUOTE = 120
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


def reworded(old: str, new: str, after: str | None = None) -> str:
    old, new = (shortened(text) for text in (old, new))
    if not old:
        return f"“{new}” was inserted" + (f" after “{after}”" if after else "")
    return f"“{old}” became “{new}”" if new else f"“{old}” was removed"


def entered(label: str, value: str | None) -> str:
    return f"Field “{label}” was filled in" + (f": “{value}”" if value else "")


def shortened(text: str, longest: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def not_embedded(font: str, owner: str = "The original") -> str:
    return (
        f"{owner} does not embed the font {font.rpartition('+')[2]}, and the printer's differs "
        "from its stand-in. Export it again with its fonts embedded."
    )
