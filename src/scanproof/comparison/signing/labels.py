"""The words that stand by a place to sign, in English, German, French, Spanish and Chinese."""

import re

from scanproof.verdicts import Purpose

_LONGEST = 60  # characters
_MOST_WORDS = 6
_SIGNATURE = (
    r"\b(signatures?|signed( by)?|sign here|unterschrift(en)?|signé|firmas?|firmado|fdo)\b"
    r"|^(by|per|par|por|x)\W*$|签字|签名|签章|盖章|簽名|簽章"
)
_INITIALS = r"\b(initials?|initialen|paraphes?|handzeichen|kürzel|iniciales|rúbrica)\b|小签|草签"
_PURPOSES = {
    Purpose.DATE: r"^\W*((place|ort|lieu|lugar)( ?[,/] ?| and | und | et | y ))?"
    r"(dated?( signed| of signature)?|datum|fecha|fait à|le)\W*$|日期",
    Purpose.INITIALS: _INITIALS,
    Purpose.SIGNATURE: _SIGNATURE,
}
_PARTICULAR = re.compile(
    r"\b(name|title|its|position|company|address|e-?mail|funktion|nom|titre|qualité|nombre|cargo)\b"
    r"|姓名|职务|地址",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"\b(landlord|tenant|lessor|lessee|buyer|seller|purchaser|vendor|employer|employee|company"
    r"|customer|client|provider|supplier|contractor|consultant|lender|borrower|guarantor|witness"
    r"|licensor|licensee|discloser|recipient|founder|investor|\w*holder|partner|director|applicant"
    r"|(ver)?mieter(in)?|(ver)?käufer(in)?|(arbeit|auftrag)(geb|nehm)er(in)?|kunde|zeuge"
    r"|bailleur|locataire|preneur|vendeur|acheteur|employeur|salariée?|prestataire|témoin"
    r"|arrendadora?|arrendatari[oa]|compradora?|vendedora?|empleadora?|trabajadora?|cliente"
    r"|testigo)\b|[甲乙丙]方|[出承]租[人方]|[买卖]方",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"in witness|sincerely|yours faithfully|freundlichen grüßen", re.IGNORECASE)


def may_have_places(text: str) -> bool:
    """A quick look at a page's whole text."""
    short = (line.strip() for line in re.split(r"[\r\n]+|_+|\.{4,}", text))
    return is_a_closing(text) or any(
        re.search(f"{_SIGNATURE}|{_INITIALS}", line, re.IGNORECASE) or role_in(line)
        for line in short
        if len(line) <= _LONGEST
    )


def is_a_closing(text: str) -> bool:
    return bool(_CLOSING.search(text))


def is_a_label(text: str) -> bool:
    return 0 < len(text) <= _LONGEST and len(text.split()) <= _MOST_WORDS and not _goes_on(text)


def _goes_on(text: str) -> bool:
    """It is the end of a sentence."""
    return text[0].islower() and len(text.split()) > 2


def purpose_of(label: str) -> Purpose | None:
    found = (own for own, words in _PURPOSES.items() if re.search(words, label, re.IGNORECASE))
    return next(found, None) if is_a_label(label) else None


def is_a_particular(label: str) -> bool:
    """What a signer states beside the signature, such as a name or a title."""
    return is_a_label(label) and bool(_PARTICULAR.search(label))


def role_in(label: str) -> str | None:
    """Such as "Tenant"."""
    found = _ROLE.search(label) if is_a_label(label) else None
    return found[0].capitalize() if found else None
