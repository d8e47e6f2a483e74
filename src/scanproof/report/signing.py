"""Who has signed, in words."""

from collections.abc import Sequence

from scanproof.results import DigitalSignature, Signature
from scanproof.verdicts import Purpose, Verdict
from scanproof.wording import page_list

_VERBS = {Purpose.SIGNATURE: "signed", Purpose.INITIALS: "initialled", Purpose.DATE: "dated"}


def statements(places: Sequence[Signature]) -> list[str]:
    """As in "Tenant signed on page 4. Landlord has not." """
    signatures = [own for own in places if own.purpose is Purpose.SIGNATURE]
    sentences: list[str] = []
    for own in sorted(signatures, key=lambda own: not own.signed):
        who, where = own.party or f"“{own.label}”", f"page {own.page}"
        if own.signed:
            sentences.append(f"{who} {'signed' if own.party else 'was signed'} on {where}.")
        elif own.signed is None:
            sentences.append(f"Whether {who} signed on {where} could not be checked.")
        elif own.party:
            follows = any(other.signed and other.page == own.page for other in signatures)
            sentences.append(f"{who} has not{'' if follows else f' signed on {where}'}.")
        else:
            sentences.append(f"{who} on {where} is empty.")
    lines = [" ".join(sentences)] if sentences else []
    for purpose in (Purpose.INITIALS, Purpose.DATE):
        if own_places := [own for own in places if own.purpose is purpose]:
            open_ = sorted({own.page for own in own_places if not own.signed})
            count = f"{sum(bool(own.signed) for own in own_places)} of {len(own_places)} places"
            rest = f"; not on {page_list(open_)}" if open_ else ""
            lines.append(f"{_VERBS[purpose].capitalize()} in {count}{rest}.")
    return lines


def status(place: Signature) -> tuple[Verdict, str]:
    """In a word, with the verdict whose colour that has."""
    if place.signed is None:
        return Verdict.INCONCLUSIVE, "not checked"
    return (Verdict.MATCH, _VERBS[place.purpose]) if place.signed else (Verdict.BLANK, "empty")


def digital_statement(own: DigitalSignature) -> str:
    who = f"Digitally signed by “{own.signer or 'someone unknown'}”"
    if own.is_intact is None:
        return f"{who}, in a way that could not be validated."
    if not own.is_intact:
        return f"{who}. The signature is broken."
    later = f"Afterwards, {own.later_changes}." if own.later_changes else "Nothing was added later."
    chain = "chains" if own.is_trusted else "does not chain"
    return f"{who}. The signed bytes are intact. {later} The certificate {chain} to a trusted root."
