"""Compiling loops with Numba."""

from collections.abc import Callable
from typing import Any, cast

import numba


def compiled[F: Callable[..., Any]](**options: Any) -> Callable[[F], F]:
    """As `numba.njit`. The machine code is kept between runs if there is a place for it."""

    options["no_cfunc_wrapper"] = True  # nothing calls them from C, and it takes time to compile

    def decorate(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, **options)(function))  # noqa: TID251
        except RuntimeError:  # neither the package's folder nor the user's cache can be written
            return cast(F, numba.njit(**options)(function))  # noqa: TID251

    return decorate
