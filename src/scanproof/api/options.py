"""Each job's options. Python's keywords, the command line and the HTTP forms are made from these.

The command line imports this before it starts any work, so it must stay quick to import.
"""

import functools
import inspect
import os
from annotationlib import Format, get_annotations
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, get_args

from scanproof.api import choices

if TYPE_CHECKING:
    from scanproof.results import IgnoredRegion
    from scanproof.workers import Progress

type FilePath = str | os.PathLike[str]
ONE_DOCUMENT = "The files are the pages of one document."  # in Python they are given as a list


@dataclass(frozen=True)
class Option:
    help: str
    typed_as: Any = Path  # on the command line and in a form; None if it is only for Python
    default: object = None
    read: Callable[[Any], object] = lambda typed: typed  # gives what Python takes
    metavar: str | None = None
    envvar: str | None = None
    in_forms: bool = False  # never one that may name a path, which would be the server's


def _switch(help: str) -> Option:
    return Option(help, bool, False, in_forms=True)


class JobOptions(TypedDict, total=False):
    password: Annotated[
        str | None,
        Option(
            "For encrypted PDFs. It is not stored.", str, envvar="SCANPROOF_PASSWORD", in_forms=True
        ),
    ]
    progress: Annotated[Progress | None, Option("Is told how many pages are done.", None)]


class PageOptions(JobOptions, total=False):
    pages: Annotated[
        Collection[int] | None,
        Option("Only these pages, as in 1,3-5.", str, read=choices.page_numbers, in_forms=True),
    ]


class ReportOptions(PageOptions, total=False):
    report: Annotated[
        FilePath | None,
        Option("Write an .html or .pdf report, or of one comparison a .docx redline."),
    ]


class TrustOptions(JobOptions, total=False):
    trust: Annotated[
        Iterable[FilePath],
        Option(
            "A root certificate for digital signatures. Repeatable.", list[Path], (), metavar="FILE"
        ),
    ]


class SigningOptions(TrustOptions, total=False):
    require_signatures: Annotated[bool, _switch("An empty place to sign makes it `unsigned`.")]


class CompareOptions(ReportOptions, SigningOptions, total=False):
    ignore: Annotated[
        Sequence[IgnoredRegion],
        Option(
            "A region of the original that may differ, in fractions of the page. Repeatable.",
            list[str],
            (),
            read=choices.regions,
            metavar="[PAGE:]L,T,R,B",
            in_forms=True,
        ),
    ]


class WatchOptions(SigningOptions, total=False):
    split: Annotated[bool, _switch("Each scan is a stack of documents.")]


class VerifyOptions(CompareOptions, WatchOptions, total=False):
    by_layout: Annotated[
        bool,
        Option(
            "Find the original by its paragraphs alone. It is slower and less sure.", bool, False
        ),
    ]


class InspectOptions(ReportOptions, TrustOptions, total=False):
    masks: Annotated[
        FilePath | None, Option("Write a grey PNG of each page's edits.", metavar="DIR")
    ]
    model: Annotated[FilePath | None, Option("A network from `scanproof train forgery`.")]


class TriageOptions(InspectOptions, total=False):
    csv: Annotated[FilePath | None, Option("Write a table, the most suspect first.")]


class DuplicatesOptions(ReportOptions, total=False):
    archive: Annotated[FilePath | None, Option("Look for them in this archive too.", metavar="DIR")]


class DecipherOptions(PageOptions, total=False):
    language: Annotated[
        FilePath | None,
        Option("en, de, fr or es, or a UTF-8 text file in another. By default, guessed.", str),
    ]


def declared(kind: type) -> dict[str, Option]:
    """Those options of one of the classes above that a user can type, by name."""
    options = {name: get_args(hint)[1] for name, hint in _hints(kind).items()}
    return {name: own for name, own in options.items() if own.typed_as}


def read(options: Mapping[str, Option], typed: Mapping[str, Any]) -> Any:
    """Python's keywords for those of `options` that a user typed."""
    return {n: own.read(typed[n]) for n, own in options.items() if typed.get(n) is not None}


def spelled_out[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Makes `**options: Unpack[...]` refuse other keywords, and list its own in `help`."""
    signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
    *others, rest = signature.parameters.values()
    (kind,) = get_args(rest.annotation)
    keywords = [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=own.default, annotation=hint)
        for name, annotated in _hints(kind).items()
        for hint, own in [get_args(annotated)]
    ]
    signature = signature.replace(parameters=[*others, *keywords])

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for name in kwargs.keys() - signature.parameters.keys():
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {name!r}")
        return function(*args, **kwargs)

    vars(checked)["__signature__"] = signature
    return checked


def _hints(kind: type) -> dict[str, Any]:
    return get_annotations(kind, format=Format.FORWARDREF)
