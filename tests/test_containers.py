"""Documents that come in a zip or a mail."""

import io
import struct
import zipfile
from contextlib import suppress
from email.message import EmailMessage

import pytest
from paper import LEASE, LEASE_PDF, reworded, rng

from scanproof import ScanproofError, limits
from scanproof.documents.containers import unpacked
from scanproof.documents.source import Source

EDITED = reworded(LEASE, "3,850", "8,850")


def zipped(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def mailed(members):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "desk@example.org", "Signed"
    mail.set_content("Please find it attached.")
    for name, data in members.items():
        if isinstance(data, EmailMessage):
            mail.add_attachment(data, filename=name)
        else:
            mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def named(name, data):
    file = io.BytesIO(bytes(data))
    file.name = name
    return file


def test_each_document_inside_is_checked_under_its_own_name(checker):
    inner = zipped({"b/page 10.pdf": EDITED, "b/page 2.pdf": LEASE_PDF, "Thumbs.db": b"x"})
    mail = mailed({"a.zip": inner, "Prüfung.pdf": LEASE_PDF, "fwd": mailed({"c.pdf": b"cut"})})
    results = checker.compare_each(LEASE_PDF, [named("mail.eml", mail)])
    assert [(result.file, result.verdict) for result in results] == [
        ("mail.eml/a.zip/b/page 2.pdf", "match"),
        ("mail.eml/a.zip/b/page 10.pdf", "changed"),
        ("mail.eml/fwd.eml/c.pdf", "error"),
        ("mail.eml/Prüfung.pdf", "match"),
    ]


def test_every_job_takes_them(checker, archive):
    def two():
        return named("in.zip", zipped({"a.pdf": LEASE_PDF, "b.pdf": LEASE_PDF}))

    assert [added.outcome for added in archive.add(two())] == ["added", "present"]
    assert [pair.b for pair in checker.find_duplicates(two()).pairs] == ["in.zip/b.pdf"]
    for job in (archive.verify_each, checker.inspect_each, checker.decipher_each):
        assert [result.file for result in job([two()])] == ["in.zip/a.pdf", "in.zip/b.pdf"]
    with pytest.raises(ScanproofError, match="first of 2"):
        checker.compare(LEASE_PDF, two())


def test_a_members_name_never_becomes_a_path(tmp_path):
    (scratch := tmp_path / "deep" / "scratch").mkdir(parents=True)
    names = "../../out.pdf", str(tmp_path / "absolute.pdf"), "..\\win.pdf", "x" * 400 + ".pdf"
    (tmp_path / "in.zip").write_bytes(zipped(dict.fromkeys(names, LEASE_PDF)))
    members = unpacked(Source("in.zip", tmp_path / "in.zip"), scratch)
    assert {member.path.parent for member in members} == {scratch}
    assert {path.name for path in tmp_path.iterdir()} == {"deep", "in.zip"}


def too_large():
    data = bytearray(zipped({"a.pdf": LEASE_PDF}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, limits.MAX_FILE_BYTES + 1)
    return data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a": zipped({"b": zipped({"c": zipped({"d.pdf": LEASE_PDF})})})}), "3 deep"),
        (zipped({f"{n}.txt": b"" for n in range(limits.MAX_MEMBERS + 1)}), "1,000 files"),
        (too_large(), "2 GB"),
        (zipped({"notes.txt": b"x"}), "no documents"),
        (zipped({"a.pdf": LEASE_PDF})[:-40], "damaged"),
    ],
    ids=["deep", "many", "large", "empty", "cut off"],
)
def test_one_that_cannot_be_unpacked_is_an_error_and_the_batch_goes_on(checker, data, cause):
    failed, good = checker.compare_each(LEASE_PDF, [named("in.zip", data), LEASE_PDF])
    assert (failed.file, cause in failed.error, good.verdict) == ("in.zip", True, "match")


@pytest.mark.parametrize(
    "whole", [zipped({"a.pdf": LEASE_PDF}), bytes(mailed({"a.pdf": b"%PDF-"}))], ids=["zip", "mail"]
)
def test_damage_gives_our_own_error_and_no_other(tmp_path, whole):
    random, outcomes = rng(), 0
    for _ in range(200):
        data = bytearray(whole)
        for at in random.integers(-160, 160, 3):
            data[at] = random.integers(256)
        (tmp_path / "in").write_bytes(data)
        with suppress(ScanproofError):
            outcomes += len(unpacked(Source("in", tmp_path / "in"), tmp_path))
    assert 0 < outcomes < 400
