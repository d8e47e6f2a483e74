"""The HTML templates, and what they may call."""

import base64
from functools import cache

import jinja2

from scanproof.boxes import Fractions
from scanproof.report import signing
from scanproof.report.badges import badge_tops


@cache
def environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"data_url": _data_url, "placed": _placed}
    environment.globals |= {"badge_tops": badge_tops, "signing": signing}
    return environment


def _data_url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64," + base64.b64encode(data).decode()


def _placed(box: Fractions) -> str:
    left, top, right, bottom = box
    return f"left:{left:.3%};top:{top:.3%};width:{right - left:.3%};height:{bottom - top:.3%}"
