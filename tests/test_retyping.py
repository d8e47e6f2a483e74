"""One character retyped in a word processor never passes, in any script, font or size."""

import pytest
from paper import rng, scan

from scanproof import ScanproofError
from scanproof.simulation import captures
from scanproof.simulation.retyping import WRITINGS, retyped


@pytest.mark.sweep
@pytest.mark.parametrize("script", WRITINGS)
@pytest.mark.parametrize("seed", range(3))
def test_a_retyped_character_never_passes(compare, script, seed):
    random = rng([seed, list(WRITINGS).index(script)])
    try:
        case = retyped(random, script)
    except ScanproofError as missing_font:
        pytest.skip(str(missing_font))
    assert compare(case.original, case.edited).verdict == "changed", case.account
    (page,) = captures.rasterised(case.edited)
    result = compare(case.original, scan(captures.printed(page, random)))
    assert result.verdict in ("changed", "inconclusive"), case.account
