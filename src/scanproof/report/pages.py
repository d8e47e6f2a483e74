"""Filling in the HTML templates."""

import base64
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import jinja2

from scanproof.boxes import Fractions
from scanproof.report import finding_key, pairs, summary
from scanproof.report.badges import badge_tops


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"data_url": _data_url, "placed": _placed}
    environment.globals |= {"summary": summary, "pairs": pairs, "finding_key": finding_key}
    environment.globals["badge_tops"] = badge_tops
    return environment


def filled(template: str, **values: object) -> Iterator[str]:
    """In pieces, so that memory does not grow with the number of pages."""
    return _environment().get_template(template).generate(**values)


def write_page(path: Path, pieces: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)


def _data_url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64," + base64.b64encode(data).decode()


def _placed(box: Fractions) -> str:
    left, top, right, bottom = box
    return f"left:{left:.3%};top:{top:.3%};width:{right - left:.3%};height:{bottom - top:.3%}"
