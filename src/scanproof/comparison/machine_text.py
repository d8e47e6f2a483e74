"""Telling what a machine put on a document from what a person may have, by its form."""

import re

MARGIN = 0.06  # of the page's height; an imprint lies within it
# With one of these, a line says something about the deal.
_STATEMENT = re.compile(
    r"[$€£¥%]|\b(is|are|was|be|has|have|shall|will|may|must|not|never|all|any|only|under|subject"
    r"|void|waive\w*|agree[sd]?|amend\w*|except|unless|without"
    r"|ist|sind|wird|nicht|kein\w*|gilt|unter|est|sont|pas|sous|sauf|es|son|será|salvo|bajo)\b"
    r"|[不应须]",
    re.IGNORECASE,
)
_OBLIGATION = re.compile(
    r"\b(shall|agrees?|waives?|waived|amend\w*|notwithstanding|supersedes?"
    r"|verpflichtet|verzichtet|s'engage|renonce|se obliga|renuncia)\b|应当",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(?=(\S*\d){4})[\w-]{8,}|0\d{4,}")
_BATES_NUMBER = re.compile(r"(?<![\d.,-])0\d{4,}")
_DATE_OR_TIME = re.compile(r"\d{1,4}[-/.](\d{1,2}|[A-Za-z]{3})[-/.]\d{2,4}|\d{1,2}:\d\d")
_LABELS = re.compile(
    r"id|no|nr|number|ref|reference|code|key|envelope|doc|document|transaction|signature|sign"
    r"|request|verification|confidential|page|pg|of|from|to|fax|tel|am|pm|seite|von|an|de"
    r"|mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec",
    re.IGNORECASE,
)
_SCANNED_WITH = re.compile(
    r"\W*(scanned|created|gescannt|erstellt|scanné|numérisé|escaneado) "
    r"(with|by|using|mit|avec|par|con)( [A-Za-z]\w*){1,3}\W*|\W*\w{0,8}扫描\w{0,8} ?(创建)?",
    re.IGNORECASE,
)
_MOST_NAMES, _MOST_NAMES_ON_A_FAX = 1, 5  # words for a brand, and for the sender
_TITLE_LINES = 5
_CERTIFICATE = re.compile(
    r"certificate of (completion|signature)|(completion|signature|signing) (certificate|log)"
    r"|audit (trail|report|log)|abschlusszertifikat|prüfprotokoll|certificat de (réalis|sign)"
    r"|certificado de (finaliz|firma)|完成证书",
    re.IGNORECASE,
)
_FAX = re.compile(r"\b(tele)?fax|facsimile|télécopie|传真", re.IGNORECASE)
_ADDRESSING = re.compile(
    r"\b(to|from|pages|date|re|an|von|seiten|datum|à|de|para|páginas|fecha) ?:|[收发]件人",
    re.IGNORECASE,
)


def is_a_statement(text: str) -> bool:
    return bool(_STATEMENT.search(text))


def is_an_imprint(line: str) -> bool:
    """A fax header, an envelope or Bates number, or a scanning app's footer."""
    if is_a_statement(re.sub(r"(?i)\bmay\b(?=\W+\d)", "", line)):
        return False
    if _SCANNED_WITH.fullmatch(line.strip()):
        return True
    words = re.findall(r"[^\W\d_]{2,}", _IDENTIFIER.sub(" ", line))
    names = [word for word in words if not _LABELS.fullmatch(word)]
    if re.search(r"\d:\d\d", line) and len(_DATE_OR_TIME.findall(line)) >= 2:
        return len(names) <= _MOST_NAMES_ON_A_FAX
    # One word and a plain figure, as in "Term 2027-2035", can be a term of the deal.
    may_have_a_name = len(names) < len(words) or bool(_BATES_NUMBER.search(line))
    return bool(_IDENTIFIER.search(line)) and len(names) <= _MOST_NAMES * may_have_a_name


def is_a_certificate(lines: list[str], *, goes_on: bool = False) -> bool:
    """A signing service's record. A page on which one `goes_on` needs no title."""
    text = "\n".join(lines)
    is_titled = any(_CERTIFICATE.search(line) for line in lines[:_TITLE_LINES])
    events = len(_DATE_OR_TIME.findall(text))
    is_a_log = events >= 2 and (is_titled or (goes_on and events > len(lines) / 6))
    return is_a_log and not _OBLIGATION.search(text)


def is_a_fax_cover(lines: list[str]) -> bool:
    text = "\n".join(lines)
    is_titled = any(_FAX.search(line) for line in lines[: 2 * _TITLE_LINES])
    return is_titled and len(_ADDRESSING.findall(text)) >= 2 and not _OBLIGATION.search(text)
