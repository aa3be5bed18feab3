"""The filter's top 20 on a labelled collection: python -m benchmarks.filtering COLLECTION [A+B…]

Repeats are counted with scikit-learn's TF-IDF, so that no method is judged by its own cosines.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from mynews.domain.filtering import FilterQuery, Method
from mynews.evaluation.map_paper.evaluation import SIZE, top
from mynews.evaluation.map_paper.trials import REPEAT, Collection, name_of
from mynews.evaluation.metrics import repeat_rate
from mynews.evaluation.vectors import CachedEncoder
from mynews.filtering.annotation import Annotator
from mynews.filtering.covered import text_of
from mynews.sources.models.encoders import load_encoder
from mynews.sources.models.taxonomy import load_taxonomy


def main(path: Path, wanted: list[str]) -> None:
    collection = Collection(path)
    pairs = [tuple(pair.split("+")) for pair in wanted] or collection.pairs()
    trials = {pair: collection.trials(pair) for pair in pairs}
    vectoriser = TfidfVectorizer(stop_words="english", token_pattern=r"[^\W\d]{2,}")
    tfidf = vectoriser.fit_transform(map(text_of, collection.articles))

    def measure(trial, query, annotator):
        rows, _ = top(trial, query, annotator)
        repeats = repeat_rate((tfidf[rows] @ tfidf[rows].T).toarray() > REPEAT)
        return trial.ranking(rows, SIZE).precision(SIZE), repeats, trial.balance(rows)

    encoded = Annotator(CachedEncoder(load_encoder()), load_taxonomy(None))
    lexical = Annotator(None, load_taxonomy(None))
    contenders = {
        "default": (FilterQuery(), encoded),
        "default, lexical": (FilterQuery(), lexical),
        "filtering": (FilterQuery(method=Method.FILTERING), lexical),
        "novelty": (FilterQuery(method=Method.NOVELTY), lexical),
        "extended": (FilterQuery(method=Method.EXTENDED), lexical),
        "novelty, literal": (FilterQuery(method=Method.NOVELTY, paper=True), lexical),
    }
    print("Precision / repeats / balance")
    print("| Method |", " | ".join(map(name_of, pairs)), "| Mean |")
    for name, how in contenders.items():
        means = [np.mean([measure(trial, *how) for trial in trials[pair]], 0) for pair in pairs]
        cells = (" / ".join(f"{x:.3f}" for x in each) for each in [*means, np.mean(means, 0)])
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
