"""Real born-digital pages for the benchmarks. No network was trained on them or their fonts.

They come with the Debian packages r-doc-pdf, debian-reference-en, debian-reference-zh-cn,
developers-reference and maint-guide-zh-cn.
"""

from pathlib import Path

SHARE = Path("/usr/share")
ENGLISH = [
    SHARE / "R/doc/manual/R-intro.pdf",
    SHARE / "debian-reference/debian-reference.en.pdf",
    SHARE / "developers-reference/developers-reference.pdf",
    SHARE / "R/doc/manual/R-exts.pdf",
]
# The detectors of `inspect` were weighed on pages from these.
CALIBRATION = [
    SHARE / "R/doc/manual/R-admin.pdf",
    SHARE / "R/doc/manual/refman.pdf",
    SHARE / "debian-reference/debian-reference.de.pdf",
    SHARE / "debian-reference/debian-reference.zh-cn.pdf",
    SHARE / "doc/maint-guide/maint-guide.en.pdf",
]
CHINESE = [
    SHARE / "debian-reference/debian-reference.zh-cn.pdf",
    SHARE / "doc/maint-guide-zh-cn/maint-guide.zh-cn.pdf",
]


def every_manual():
    """Over 25,000 pages, with texlive-latex-base-doc, -latex-recommended-doc and -science-doc."""
    folders = ("doc/texlive-doc", "R/doc/manual", "debian-reference", "developers-reference")
    found = {path.resolve() for folder in folders for path in (SHARE / folder).rglob("*.pdf")}
    return sorted(path for path in found if path.is_file() and path.name != "fullrefman.pdf")
