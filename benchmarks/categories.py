"""How well articles are filed: ``python -m benchmarks.categories DATA [ENCODER…]``.

DATA holds topics/bbc.jsonl (English) and topics/masakha-fra.jsonl (French).
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.labelled import documents_of, read_labelled
from mynews.domain.articles import Article
from mynews.engine.documents import Analysis
from mynews.engine.stories.analyser import Analyser
from mynews.engine.text.encoder import Encoder
from mynews.sources.models.encoders import DEFAULT, LEXICAL, MULTILINGUAL, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy

# The sets have five sections, so some of our top levels count as one of theirs.
SECTIONS = {
    "world": "politics",
    "society": "politics",
    "science": "technology",
    "tech": "technology",
    "sports": "sport",
}
BILINGUAL_TOPICS = ("sport", "business", "politics")
READERS = 100
READS = 10


def section(category: str) -> str:
    top = category.partition("/")[0]
    return SECTIONS.get(top, top)


def analyse(articles: Sequence[Article], encoder: Encoder | None) -> list[Analysis]:
    analyser = Analyser(encoder, load_taxonomy())
    return analyser.analyse(articles, documents_of(articles), analyser.encode(articles))


def report_accuracy(title: str, analyses: Sequence[Analysis], truth: Sequence[str]) -> None:
    """An article left in the fallback counts as wrong."""
    fallback = load_taxonomy().fallback
    filed = [
        (a.category, t) for a, t in zip(analyses, truth, strict=True) if a.category != fallback
    ]
    right = sum(section(found) == section(true) for found, true in filed)
    print(
        f"  {title}: accuracy {right / len(truth):.3f}, unfiled {1 - len(filed) / len(truth):.1%}"
    )


def report_bilingual(languages: Sequence[tuple[list[Analysis], list[str]]]) -> None:
    """Readers of three topics in two languages: what do their interests follow?"""
    draw = random.Random(0)
    pools = {
        (language, topic): [a for a, t in zip(*pair, strict=True) if section(t) == topic]
        for language, pair in enumerate(languages)
        for topic in BILINGUAL_TOPICS
    }
    by_topic, by_language, transfer = [], [], []
    for _ in range(READERS):
        reads = {key: draw.sample(pool, READS) for key, pool in pools.items()}
        vectors = np.array([[a.vector for a in read] for read in reads.values()])
        branches = [a.category.partition("/")[0] for read in reads.values() for a in read]
        by_language.append(
            adjusted_rand_score([key[0] for key in reads for _ in range(READS)], branches)
        )
        by_topic.append(
            adjusted_rand_score([key[1] for key in reads for _ in range(READS)], branches)
        )
        english, french = vectors.reshape(2, len(BILINGUAL_TOPICS), READS, -1)
        nearest = (french @ english.mean(axis=1).T).argmax(axis=2)
        transfer.append(nearest == np.arange(len(BILINGUAL_TOPICS))[:, None])
    print(
        f"  top-level interests, adjusted Rand index with topic {np.mean(by_topic):.2f}, ", end=""
    )
    print(f"with language {np.mean(by_language):.2f}")
    print(f"  French reads nearest the English reads of their own topic: {np.mean(transfer):.0%}")


def main(data: Path, names: Sequence[str]) -> None:
    sets = {
        n: read_labelled(data / "topics" / f"{n}.jsonl", "category") for n in ("bbc", "masakha-fra")
    }
    for name in names:
        print(name)
        encoder = load_encoder(name)
        languages = []
        for title, (articles, truth) in sets.items():
            analyses = analyse([replace(article, url="") for article in articles], encoder)
            report_accuracy(f"{title}, text alone", analyses, truth)
            if any(article.url for article in articles):
                report_accuracy(f"{title}, with links", analyse(articles, encoder), truth)
            languages.append((analyses, truth))
        report_bilingual(languages)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or [DEFAULT, LEXICAL, MULTILINGUAL])
