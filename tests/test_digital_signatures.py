"""PDFs that are signed here, with a certificate that is made here."""

import io
import socket
from datetime import UTC, datetime, timedelta

import pytest
from asn1crypto import keys, x509
from cryptography import x509 as certificates
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from paper import LEASE_PDF, kinds
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import signers
from pyhanko_certvalidator.registry import SimpleCertificateStore

from scanproof import ScanproofError
from scanproof.documents.digital_signatures import validations
from scanproof.documents.source import Source

KEY = rsa.generate_private_key(65537, 2048)
NAME = certificates.Name.from_rfc4514_string("CN=Specimen Signer")
NOW = datetime.now(UTC)
ROOT = (
    certificates.CertificateBuilder(
        NAME, NAME, KEY.public_key(), 1, NOW - timedelta(1), NOW + timedelta(1)
    )
    .add_extension(certificates.KeyUsage(True, True, *[False] * 3, True, *[False] * 3), True)
    .sign(KEY, hashes.SHA256())
    .public_bytes(serialization.Encoding.DER)
)


def signed(pdf, field="First"):
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    key = keys.PrivateKeyInfo.load(KEY.private_bytes(serialization.Encoding.DER, *plain))
    signer = signers.SimpleSigner(x509.Certificate.load(ROOT), key, SimpleCertificateStore())
    writer = IncrementalPdfFileWriter(io.BytesIO(pdf), strict=False)
    return signers.sign_pdf(writer, signers.PdfSignatureMetadata(field), signer).getvalue()


def drawn_on(pdf):
    writer = IncrementalPdfFileWriter(io.BytesIO(pdf), strict=False)
    stream = writer.add_object(generic.StreamObject(stream_data=b"300 30 2 2 re f"))
    writer.add_stream_to_page(0, stream)
    writer.write(output := io.BytesIO())
    return output.getvalue()


SIGNED = signed(LEASE_PDF)


def facts(result):
    return [
        (s.signer, s.is_intact, s.later_changes, s.is_trusted) for s in result.digital_signatures
    ]


def test_a_signature_is_trusted_only_with_its_root(compare, tmp_path):
    (tmp_path / "root.der").write_bytes(ROOT)
    result = compare(LEASE_PDF, SIGNED)
    assert (result.verdict, facts(result)) == ("match", [("Specimen Signer", True, None, False)])
    assert facts(compare(LEASE_PDF, SIGNED, trust=[tmp_path / "root.der"]))[0][3] is True


def test_one_changed_byte_breaks_it(compare, checker):
    changed = SIGNED.replace(b"anonymous", b"anonymouz", 1)
    compared, inspected = compare(LEASE_PDF, changed), checker.inspect(changed)
    assert (compared.verdict, kinds(compared)) == ("changed", ["broken-signature"])
    assert (inspected.verdict, kinds(inspected)) == ("suspect", ["broken-signature"])


def test_a_page_that_was_edited_after_signing_is_reported(checker):
    result = checker.inspect(drawn_on(SIGNED))
    assert facts(result) == [("Specimen Signer", True, "pages were edited", False)]
    assert (result.verdict, "broken-signature" in kinds(result)) == ("suspect", True)


def test_a_second_signature_is_no_edit(compare):
    result = compare(LEASE_PDF, signed(SIGNED, "Second"))
    assert (result.verdict, [own[1] for own in facts(result)]) == ("match", [True, True])


def test_a_root_that_is_no_certificate_is_refused(compare, tmp_path):
    (tmp_path / "root.pem").write_text("not one")
    with pytest.raises(ScanproofError, match="no readable certificate"):
        compare(LEASE_PDF, LEASE_PDF, trust=[tmp_path / "root.pem"])


def test_no_network_is_used(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(socket.socket, "connect", lambda *args: calls.append(args))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **_: calls.append(args))
    for name, data in (("signed.pdf", SIGNED), ("root.der", ROOT)):
        (tmp_path / name).write_bytes(data)
    (found,) = validations(Source("signed.pdf", tmp_path / "signed.pdf"), [tmp_path / "root.der"])
    assert (found.signature.is_trusted, calls) == (True, [])
