"""Simple substitution ciphers of English passages, as in Table 1 of Lee and Hull (2001).

python benchmarks/ciphers.py TEXT_FILE...
"""

import re
import sys
from pathlib import Path

import numpy as np

from scanproof.deciphering import language, solving

PASSAGES = 20

text = " ".join(Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])
text = " ".join(re.findall("[a-z]+", re.sub(r"-\s*\n\s*|['’]", "", text.lower())))
english, rng = language.shipped("en"), np.random.default_rng(0)
print("length  bigrams  trigrams  trigrams and words")
for length in (100, 400, 800, 1600):
    rates = []
    for start in rng.integers(len(text) - 2 * length, size=PASSAGES):
        plain = np.array(list(text[text.index(" ", start) + 1 :][:length]))
        symbols = np.unique(plain, return_inverse=True)[1]  # the space sorts first, and is 0
        keys = [solving.by_model(symbols, english, trigrams=order) for order in (False, True)]
        readings = [[english.alphabet[n] for n in key.chances.argmax(1)] for key in keys]
        readings.append(
            solving.by_words(symbols, keys[1], np.ones(keys[1].chances.shape), english, {})
        )
        rates.append([(np.array(reading)[symbols] == plain).mean() for reading in readings])
    print(f"{length:6}", *(f"{100 * rate:8.1f}" for rate in np.mean(rates, axis=0)), flush=True)
