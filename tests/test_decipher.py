import json
import re
from difflib import SequenceMatcher

import numpy as np
import pypdfium2 as pdfium
import pytest
from paper import LEASE, LEASE_PDF, LONG_PDF, saved, scans

import scanproof
from scanproof.deciphering import language, solving
from scanproof.simulation.contracts import Clause, Contract

GERMAN = (
    "Der Mieter zahlt die Miete jeden Monat im Voraus auf das Konto des Vermieters. Kleine Schäden "
    "muss er selbst beheben lassen, größere meldet er sofort. Wenn die Wohnung nicht mehr bewohnt "
    "werden kann, darf er ohne Frist kündigen und bekommt sein Geld zurück. Beide Seiten können "
    "diesen Vertrag nur schriftlich ändern, und jede erhält eine Kopie davon. "
)


def letters(text):
    return re.findall(r"[^\W\d_]+", text.lower())


def likeness(text, pdf, index=0):
    truth = pdfium.PdfDocument(pdf)[index].get_textpage().get_text_range()
    return SequenceMatcher(None, letters(truth), letters(text), autojunk=False).ratio()


def test_a_scan_is_read_and_its_language_is_found():
    (page,) = scanproof.decipher(scans(LONG_PDF)[0]).pages
    assert page.language == "en"
    assert likeness(page.text, LONG_PDF) > 0.8


@pytest.mark.slow
def test_german_in_two_columns_and_upside_down():
    pdf = Contract((Clause("Miete", GERMAN * 2),) * 6, (), columns=2).typeset()
    (page,) = scanproof.decipher(np.rot90(scans(pdf)[0], 2)).pages
    assert page.language == "de"
    assert " ".join(letters(page.text)).count("jeden monat im voraus auf das konto") > 6  # of 12


def test_a_language_is_learnt_from_a_text_file_however_it_was_saved(tmp_path):
    text = "\n".join([GERMAN] * 12)
    (tmp_path / "plain.txt").write_text(text, "utf-8")
    (tmp_path / "notepad.txt").write_text(text, "utf-8-sig", newline="\r\n")
    plain, notepad = (language.named(str(tmp_path / n)) for n in ("plain.txt", "notepad.txt"))
    assert np.array_equal(plain.trigrams, notepad.trigrams)
    assert "größere" in plain
    for encoding in ("utf-16", "utf-16-le", "cp1252"):
        (tmp_path / "other.txt").write_text(text, encoding)
        with pytest.raises(scanproof.ScanproofError, match="Save it as UTF-8"):
            language.named(str(tmp_path / "other.txt"))


def test_a_simple_cipher_is_solved_with_no_shapes():
    plain = np.array(list(" ".join(letters(" ".join(c.text for c in LEASE.clauses)))[:900]))
    symbols, english = np.unique(plain, return_inverse=True)[1], language.shipped("en")
    key = solving.by_model(symbols, english).chances.argmax(1)
    assert (np.array(list(english.alphabet))[key][symbols] == plain).mean() > 0.97


@pytest.mark.slow
def test_the_command_says_when_it_could_not_read(run, tmp_path):
    done = run("decipher", "same.jpg", "--language", "EN", "--json")
    assert done.returncode == 0
    assert likeness(json.loads(done.stdout)["pages"][0]["text"], LEASE_PDF) > 0.75
    (tmp_path / "blank.png").write_bytes(saved(np.full((900, 700), 255, np.uint8), "PNG"))
    assert run("decipher", "blank.png").returncode == 3
    assert "neither a language nor" in run("decipher", "same.jpg", "--language", "xx").stderr
