"""Check scanned documents offline, on a CPU."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scanproof.api.age import AgeModel
    from scanproof.api.archive import Archive
    from scanproof.api.checker import Checker
    from scanproof.api.functions import (
        altered_text_score,
        compare,
        decipher,
        find_duplicates,
        inspect,
        odd_pages,
    )
    from scanproof.errors import ScanproofError
    from scanproof.results import (
        Addition,
        AgeEstimate,
        Comparison,
        Deciphered,
        Duplicates,
        Finding,
        IgnoredRegion,
        Inspection,
        OddPages,
        PageResult,
        Signature,
        Verification,
    )
    from scanproof.verdicts import Kind, Relation, Verdict

__version__ = "0.1.0"
__all__ = [
    "Addition",
    "AgeEstimate",
    "AgeModel",
    "Archive",
    "Checker",
    "Comparison",
    "Deciphered",
    "Duplicates",
    "Finding",
    "IgnoredRegion",
    "Inspection",
    "Kind",
    "OddPages",
    "PageResult",
    "Relation",
    "ScanproofError",
    "Signature",
    "Verdict",
    "Verification",
    "altered_text_score",
    "compare",
    "decipher",
    "find_duplicates",
    "inspect",
    "odd_pages",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, since every worker and `--help` import this package and need none of it.
    if name in __all__:
        for module in (
            "errors",
            "verdicts",
            "results",
            "api.functions",
            "api.archive",
            "api.age",
        ):
            if found := getattr(import_module(f"scanproof.{module}"), name, None):
                return found
    raise AttributeError(f"module 'scanproof' has no attribute {name!r}")
