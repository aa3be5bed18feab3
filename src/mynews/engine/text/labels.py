"""A name for a group of headlines."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import term, tokens


def label(titles: Sequence[str], frequencies: Frequencies, count: int = 3) -> str:
    """What the headlines share, in about `count` of their own words; empty if they have none."""
    spellings = [{t: w for w in tokens(title) if (t := term(w)) is not None} for title in titles]
    shared = Counter(t for spelling in spellings for t in spelling)
    idf = dict(zip(shared, frequencies.idf(np.array(list(shared), np.int32)), strict=True))
    best = sorted(shared, key=lambda t: -shared[t] * idf[t])[:count]
    name = ", ".join(next(s[t] for s in spellings if t in s) for t in best)
    return name[:1].upper() + name[1:]
