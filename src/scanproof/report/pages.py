"""Filling in the HTML templates."""

import base64
from pathlib import Path

import jinja2

from scanproof.boxes import Fractions


def write_page(path: Path, template: str, **values: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"data_url": _data_url, "placed": _placed}
    # Streamed, so that memory does not grow with the number of pages.
    environment.get_template(template).stream(**values).dump(str(path), "utf-8")


def _data_url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64," + base64.b64encode(data).decode()


def _placed(box: Fractions) -> str:
    left, top, right, bottom = box
    return f"left:{left:.3%};top:{top:.3%};width:{right - left:.3%};height:{bottom - top:.3%}"
