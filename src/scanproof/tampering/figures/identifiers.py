"""Figures that can be wrong by themselves: an IBAN's check digits, and a day that no month has."""

import calendar
import re
from collections.abc import Iterator

from scanproof.tampering.figures.faults import Fault
from scanproof.tampering.figures.labels import plain
from scanproof.tampering.figures.rows import Row
from scanproof.verdicts import Kind

# By length, from the IBAN registry of ISO 13616.
_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FO GL NL",
    19: "MK SI",
    20: "AT BA EE KZ LT LU XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "PT",
    26: "IS TR",
    27: "FR GR IT MC SM",
    28: "AL AZ BY CY DO GT HU LB PL",
    29: "BR EG PS QA UA",
    30: "JO KW MU",
    31: "MT",
}
IBAN = re.compile(
    r"(?<![A-Z\d])(?:"
    + "|".join(
        rf"(?:{names.replace(' ', '|')}) ?\d\d(?: ?[A-Z\d]){{{length - 5}}} ?\d"
        for length, names in _COUNTRIES.items()
    )
    + r")(?!\w)"
)
_MASKED = re.compile(r"XXX|0{12}|^..00")  # or a pattern to fill in
_MONTHS = {  # those that lack a 31st, in the languages of `labels`
    2: r"feb(ruary|ruar|ruari|rero)?|fevr(ier)?",
    4: r"apr(il)?|avr(il)?|abril",
    6: r"jun[ei]?|juin|junio",
    9: r"sept?(ember|embre|iembre)?",
    11: r"nov(ember|embre|iembre)?",
}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATES = [
    re.compile(rf"(?<![\w./-]){form}(?![\w/-]|\.\d)")
    for form in (
        rf"(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark){_YEAR}",
        rf"{_YEAR}(?P<mark>[/-])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)",
        r"(?P<day>\d\d)(?:st|th|\.)?[ -](?:de )?(?P<month>[^\W\d]{3,10})\.?,?[ -](?:de )?"
        r"(?P<year>(?:19|20)?\d\d)",
        rf"(?P<month>[^\W\d]{{3,9}})\.? (?P<day>\d\d)(?:st|th)?,? {_YEAR}",
    )
]


def wrong_identifiers(row: Row, above: str = "") -> Iterator[Fault]:
    def fault(kind: Kind, match: re.Match[str], why: str) -> Fault:
        words = [(row.page, word) for word in row.words_at(*match.span())]
        return Fault(
            kind, f"“{match[0]}” {why}", row.page, row.box_at(*match.span()), match[0], words
        )

    for match in IBAN.finditer(row.text):
        iban = match[0].replace(" ", "")
        # Other numbers begin with a country too, but are not labelled so or set in fours.
        is_one = "IBAN" in f"{above} {row.text}".upper() or re.match(r"(\w{4} ){3}", match[0])
        if is_one and not _MASKED.search(iban) and not is_valid_iban(iban):
            yield fault(Kind.WRONG_IBAN, match, "is no IBAN: its check digits do not fit.")
    for match in (match for form in _DATES for match in form.finditer(row.text)):
        if _is_impossible(int(match["day"]), match["month"], int(match["year"])):
            yield fault(Kind.IMPOSSIBLE_DATE, match, "is a day that its month does not have.")


def is_valid_iban(iban: str) -> bool:
    return int("".join(str(int(letter, 36)) for letter in iban[4:] + iban[:4])) % 97 == 1


def _is_impossible(day: int, month: str, year: int) -> bool:
    """Only what has the form of a date: a reference such as 45-67-2020 does not."""
    if month.isdigit():
        number, day = sorted((int(month), day))  # whichever comes first in that country
    else:
        number = next((n for n, name in _MONTHS.items() if re.fullmatch(name, plain(month))), 0)
    return 1 <= number <= 12 and calendar.monthrange(year % 2000 + 2000, number)[1] < day <= 31
