"""What the words beside an amount say that it is, in English, German, French, Spanish and Dutch.

A label is plain only if all of it is understood: "Total credit limit" need not sum anything.
"""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

from scanproof.tampering.figures.numbers import CURRENCY

_TAX = (
    r"(sales |state |local |value added )?(tax(es)?|vat|gst|hst|pst|sst|mwst|ust|umsatzsteuer"
    r"|mehrwertsteuer|tva|iva|btw)"
)
_TOTAL = r"(totals?|totale?|totaal|totaux|summe|gesamt|insgesamt|gesamtsumme|gesamtbetrag)"
_FILLER = re.compile(
    rf"\([^)]*\)|\b({CURRENCY.lower()}|on|at|as|of|the|in|for|am|vom|per|zum|au|du|de|des|a|al|your"
    r"|this|period|jan\w*|feb\w*|mar(ch|z|s)?|apr\w*|ma[iy]|jun[ei]?|jul[iy]?|aug\w*|sep\w*"
    r"|o[ck]t\w*|nov\w*|de[cz](ember)?|st|nd|rd|th)\b"
)


class Role(Enum):
    """The first that fits is taken."""

    CARRIED = (
        r"((balance|total|subtotal) )?((brought|carried) (forward|over)|[bc] f(wd)?|forward)"
        r"|ubertrag( (von|auf) seite)?|report(er)?|suma y sigue|transport"
    )
    OPENING = (
        r"(opening|previous|beginning|starting|start|last month s|last statement) balance"
        r"|alter (kontostand|saldo)|(kontostand|saldo) alt|anfangs(saldo|bestand)|ancien solde"
        r"|solde (precedent|initial)|saldo (anterior|inicial)|beginsaldo"
    )
    CLOSING = (
        r"(closing|new|ending|end|final) balance|neuer (kontostand|saldo)|(kontostand|saldo) neu"
        r"|end(saldo|bestand)|nouveau solde|solde final|saldo (final|actual)|eindsaldo"
    )
    TAX = (
        rf"((plus|add|zzgl|zuzuglich|total|montant|gesetzl) )*{_TAX}"
        r"( (amount|total|betrag|gesamt|auf|von))?"
    )
    GROSS_PAY = (
        r"(total )?gross( (pay|earnings|salary|wages))?|total (earnings|pay|payments)"
        r"|gesamt ?brutto|brutto(lohn|gehalt|bezuge|entgelt)|(salaire|total) brut|total devengado"
    )
    DEDUCTIONS = (
        r"total (deductions|retenues|cotisations|deducciones|deducir)|deductions total"
        r"|summe (der )?abzuge|gesamtabzuge|abzuge gesamt"
    )
    NET_PAY = (
        r"(total )?net (pay|salary|wages|payment)|take home( pay)?|netto(lohn|gehalt|verdienst)"
        r"|auszahlung(sbetrag)?|salaire net|liquido percibir"
    )
    MOVEMENTS = (
        r"(total )?((money|paid|payments?) out|debits|credits|withdrawals|deposits|money|paid)"
        r"( and \w+( \w+)?)?|total (operations|mouvements)|summe (belastungen|gutschriften)"
    )
    SUBTOTAL = (
        rf"sub ?tota+le?|zwischen(summe|total)|sous total( ht)?|({_TOTAL}|montant) ht"
        rf"|({_TOTAL} |rechnungssumme )?net(to)?( ?(amount|total|betrag|summe))?|base imponible"
        rf"|{_TOTAL} (excl\w*|ex|exkl|before|ohne) {_TAX}"
    )
    TOTAL = (
        rf"((grand|invoice|order) )?{_TOTAL}( (amount|price|credit|brutto|ttc|factura|general))?"
        rf"( (incl\w*|inc|inkl) {_TAX})?|(rechnungs|end|brutto)(betrag|summe|total)( brutto)?"
        r"|brutto|montant ttc|invoice amount"
    )
    DUE = (
        r"((total|amount|balance) )+(due|payable|to pay)|please pay|zahlbetrag"
        r"|zu zahlen(der betrag)?|(net|total|reste) (payer|pagar)|te betalen"
    )
    SECTION = rf"{_TOTAL} .+|.+ {_TOTAL}"  # or of something that is not in its column
    DATED = r"(balance|kontostand|saldo|solde) (on|at|as|am|vom|per|au|al) .*"


TOTALS = frozenset(Role) - {Role.OPENING, Role.DATED, Role.TAX}
BALANCES = frozenset({Role.OPENING, Role.CLOSING, Role.CARRIED, Role.DATED})
BALANCE = re.compile(r"(running |account )?(balance|saldo|solde|kontostand)( \w{3})?")
# What may part a total from the lines above it, wherever on the page it is printed.
ADJUSTMENT = re.compile(
    rf"\b{_TAX}\b|discount|saving|coupon|voucher|shipping|deliver|freight|postage|handling|fee"
    r"|charge|tip|gratuity|round|previous|paid|payment|deposit|credit|advance|expense|reimburse"
    r"|interest|balance|rabatt|skonto|versand|porto|zahlung|pfand|remise|acompte|frais|descuento"
)
QUANTITY = re.compile(r"qty|quantity|units|hours|menge|anzahl|stunden|qte|quantite|cantidad|aantal")
PRICE = re.compile(
    r"(unit )?(price|cost)|rate|(einzel|stuck)?preis|prix( unitaire)?( ht)?|precio|prijs"
)
# Heads of a column whose entries add up.
AMOUNTS = re.compile(
    r"amount|total|net|gross|price|cost|value|earnings|deductions|current|ytd|to date|period"
    r"|debit|credit|paid|money|withdraw|deposit|betrag|gesamt|summe|preis|brutto|montant|importe"
    r"|bedrag|totaal|charges"
)


@lru_cache(4096)
def plain(label: str) -> str:
    """In small letters, without accents, figures and signs."""
    letters = unicodedata.normalize("NFKD", label.casefold())
    return " ".join(re.sub(r"[^a-z()]+", " ", re.sub(r"[\u0300-\u036f]", "", letters)).split())


@lru_cache(4096)
def role_of(label: str) -> Role | None:
    words = " ".join(_FILLER.sub(" ", plain(label)).replace("(", " ").replace(")", " ").split())
    if re.fullmatch(Role.DATED.value, plain(label) + " ") and any(map(str.isdigit, label)):
        return Role.DATED
    return next((role for role in Role if re.fullmatch(role.value, words)), None)
