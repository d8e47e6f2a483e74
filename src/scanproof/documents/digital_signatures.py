"""Validating a PDF's digital signatures, with no network. These functions run in workers."""

import io
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from asn1crypto import x509
from pyhanko.keys import load_certs_from_pemder
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.diff_analysis import ModificationLevel
from pyhanko.sign.validation import (
    EmbeddedPdfSignature,
    SignatureCoverageLevel,
    validate_pdf_signature,
    validate_pdf_timestamp,
)
from pyhanko_certvalidator import ValidationContext

from scanproof.documents import pdf
from scanproof.documents.source import Source
from scanproof.errors import ScanproofError
from scanproof.results import DigitalSignature

_SCALE = 1.5  # pixels to a point; a full stop still shows
_LATER_CHANGES = {
    ModificationLevel.NONE: None,
    ModificationLevel.LTA_UPDATES: "only data for validating it was added",
    ModificationLevel.FORM_FILLING: "form fields were filled in or signed",
    ModificationLevel.ANNOTATIONS: "annotations were changed",
}
_OTHER_CHANGES = "the file was saved again, with its pages as they were under any annotations"


class Validation(NamedTuple):
    signature: DigitalSignature
    edited_pages: list[int]  # from 0; since it was signed
    is_forbidden: bool  # the signer ruled out what was done afterwards


def roots_in(paths: Sequence[Path]) -> list[x509.Certificate]:
    try:
        roots = list(load_certs_from_pemder(map(str, paths)))
        for root in roots:
            _ = root.subject.native  # they are parsed only when they are used
    except (OSError, ValueError, TypeError) as error:
        cause = f"{' or '.join(map(str, paths))} is no readable certificate"
        raise ScanproofError(cause, "Give a PEM or DER file to trust.") from error
    return roots


def validations(source: Source, trusted: Sequence[Path]) -> list[Validation]:
    for name in ("pyhanko", "pyhanko_certvalidator"):  # what they log is in the result
        logging.getLogger(name).setLevel(logging.CRITICAL)
    roots = roots_in(trusted)
    with source.path.open("rb") as file:
        try:
            reader = PdfFileReader(file, strict=False)
            if reader.encrypted and not reader.decrypt("").status:
                reader.decrypt(source.password or "")
            signatures = list(reader.embedded_signatures)
        except Exception:  # its parsers raise errors of many kinds
            return [_not_validated(source, "")]
        return [_validated(source, signature, roots) for signature in signatures]


def _validated(
    source: Source, signature: EmbeddedPdfSignature, roots: list[x509.Certificate]
) -> Validation:
    # With a list of roots, even an empty one, the system's own are not used.
    context = ValidationContext(trust_roots=roots, allow_fetching=False)
    is_a_timestamp = signature.sig_object_type == "/DocTimeStamp"
    try:
        validate = validate_pdf_timestamp if is_a_timestamp else validate_pdf_signature
        status = validate(signature, context)
        subject = status.signing_cert.subject
    except Exception:
        return _not_validated(source, signature.field_name or "")
    covers = status.coverage or SignatureCoverageLevel.UNCLEAR
    is_intact = status.intact and status.valid and covers >= SignatureCoverageLevel.ENTIRE_REVISION
    edited, later = [], None
    if is_intact and covers < SignatureCoverageLevel.ENTIRE_FILE:
        edited = _edited_pages(source, int(signature.byte_range[2] + signature.byte_range[3]))
        level = status.modification_level
        later = _OTHER_CHANGES if level is None else _LATER_CHANGES.get(level, _OTHER_CHANGES)
    found = DigitalSignature(
        file=source.name,
        field=signature.field_name or "",
        signer=str(subject.native.get("common_name") or subject.human_friendly),
        is_intact=is_intact,
        later_changes="pages were edited" if edited else later,
        is_trusted=bool(is_intact and status.trusted),
    )
    is_forbidden = bool(signature.docmdp_level) and status.docmdp_ok is False
    return Validation(found, edited, is_forbidden)


def _not_validated(source: Source, field: str) -> Validation:
    unknown = DigitalSignature(
        file=source.name,
        field=field,
        signer=None,
        is_intact=None,
        later_changes=None,
        is_trusted=False,
    )
    return Validation(unknown, [], False)


def _edited_pages(source: Source, signed_bytes: int) -> list[int]:
    """Those that draw otherwise than in the revision that was signed, less their annotations."""

    def drawn(document: pdfium.PdfDocument, index: int) -> object:
        page = document[index]
        scale = min(_SCALE, 2000 / max(page.get_size()))
        return page.render(scale, may_draw_forms=False, draw_annots=False).to_numpy().copy()

    with source.path.open("rb") as file, pdf.opened(source) as now:
        data = io.BytesIO(file.read(signed_bytes))
        try:
            signed = pdfium.PdfDocument(data)
        except pdfium.PdfiumError:
            signed = pdfium.PdfDocument(data, source.password)
        edited = [
            index
            for index in range(len(now))
            if index >= len(signed) or not np.array_equal(drawn(now, index), drawn(signed, index))  # type: ignore[arg-type]
        ]
        return edited or [len(now) - 1] * (len(signed) > len(now))
