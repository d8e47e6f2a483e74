"""Writes the shipped word lists: `python -m scanproof.deciphering.languages.build`.

It needs the wordfreq package (Robyn Speer), whose data, and so these lists, are CC BY-SA 4.0.
"""

import gzip
import math
from collections import defaultdict
from pathlib import Path

from scanproof.deciphering.language import SHIPPED, words_of

_WORDS = 40_000


def main() -> None:
    import wordfreq

    for code in SHIPPED:
        shares: dict[str, float] = defaultdict(float)
        for token, share in wordfreq.get_frequency_dict(code).items():
            for word in words_of(token):
                shares[word] += share
        commonest = sorted(shares.items(), key=lambda entry: -entry[1])[:_WORDS]
        lines = (f"{w} {round(-10 * math.log(share))}\n" for w, share in commonest)
        packed = gzip.compress("".join(lines).encode(), mtime=0)
        Path(__file__).with_name(f"{code}.txt.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
