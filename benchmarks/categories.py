"""How well articles are filed: ``python -m benchmarks.categories DATA [ENCODER…]``.

DATA holds topics/bbc.jsonl (English) and topics/masakha-fra.jsonl (French).
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.labelled import documents_of, read_labelled
from mynews.domain.articles import Article
from mynews.engine.documents import Analysis
from mynews.engine.stories.analyser import Analyser
from mynews.engine.text.encoder import Encoder
from mynews.sources.encoders import DEFAULT, LEXICAL, MULTILINGUAL, load_encoder
from mynews.sources.taxonomy import load_taxonomy

# The sets have five sections, so some of our top levels count as one of theirs.
SECTIONS = {
    "world": "politics",
    "society": "politics",
    "science": "technology",
    "tech": "technology",
    "sports": "sport",
}
BILINGUAL_SECTIONS = ("sport", "business", "politics")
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
    """Is a read nearer to its topic in the other language, or to other topics in its own?"""
    draw = random.Random(0)
    pools = [
        [[a for a, t in zip(*language, strict=True) if section(t) == s] for s in BILINGUAL_SECTIONS]
        for language in languages
    ]
    by_topic = []
    for _ in range(100):
        # Shape (languages, topics, reads, dimensions).
        reads = np.array([[[a.vector for a in draw.sample(p, READS)] for p in by] for by in pools])
        for language, topic in np.ndindex(reads.shape[:2]):
            own = reads[language, topic]
            translated = own @ reads[1 - language, topic].mean(axis=0)
            others = own @ np.delete(reads[language], topic, axis=0).mean(axis=1).T
            by_topic.append(translated > others.max(axis=1))
    print(f"  bilingual reads nearer their topic than their language: {np.mean(by_topic):.1%}")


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
