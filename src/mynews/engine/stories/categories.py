"""Assigns an article's category, from its meaning, its words and its feed's own labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from mynews.domain.articles import Article
from mynews.domain.categories import section_of
from mynews.engine.documents import Floats
from mynews.engine.text.encoder import Encoder
from mynews.engine.text.tokens import article_terms, stems, terms

_MOST_TAGS = 20
_NUMBERED_SECTION = re.compile(r"([^\W\d]+)(?:-[^\W\d]+){0,2}-\d+")
_NAMELESS = ("general", "other")


@dataclass(frozen=True, slots=True)
class Category:
    path: str
    """Such as ``sport`` or ``sport/tennis``."""
    examples: tuple[str, ...] = ()
    """Headlines that belong here."""
    words: str = ""
    """Words typical of it, in any language."""
    sections: tuple[str, ...] = ()
    """What feeds call it in their folders, labels and addresses."""

    @property
    def top(self) -> str:
        return section_of(self.path)

    @property
    def names(self) -> tuple[str, ...]:
        own = self.path.rpartition("/")[2]
        return self.sections if own in _NAMELESS else (own, *self.sections)

    def contains(self, other: "Category") -> bool:
        return self.path in (other.path, other.top)

    def descriptions(self) -> tuple[str, ...]:
        """Texts whose meaning is the category's: its examples, and its name with its words."""
        return (*self.examples, f"{self.path.replace('/', ': ')}. {' '.join(self.words.split())}")


def _encode_afresh(encoder: Encoder, examples: Sequence[str]) -> Floats:
    return encoder.encode(examples)


@dataclass(frozen=True, slots=True)
class Taxonomy:
    categories: tuple[Category, ...]
    fallback: str = "general"
    """Where an article goes when nothing tells what it is about."""
    encode_examples: Callable[[Encoder, Sequence[str]], Floats] = _encode_afresh
    """A loader may replace it with a version that caches the vectors."""

    def leaves(self) -> list[Category]:
        """Where articles can go: any category with examples, or with nothing beneath it."""
        parents = {category.top for category in self.categories if category.path != category.top}
        return [c for c in self.categories if c.examples or c.path not in parents]


@dataclass(frozen=True, slots=True)
class CategoryConfig:
    """Evidence is added up as log odds."""

    embedding_weight: float = 16.0
    section_weight: float = 3.0
    least_word_evidence: float = 0.9
    """About what one vague word gives."""
    listed_word: int = 3
    """A word that a category lists counts as much as this many of its examples."""


class Categoriser:
    def __init__(self, taxonomy: Taxonomy, encoder: Encoder | None, config: CategoryConfig) -> None:
        self._taxonomy, self._encoder, self._config = taxonomy, encoder, config
        self._leaves = taxonomy.leaves()
        tops = dict.fromkeys(leaf.top for leaf in self._leaves)
        self._under = np.array([[leaf.top == top for leaf in self._leaves] for top in tops])
        """Shape (top levels, leaves)."""
        self._siblings = self._under.T @ self._under

    def categorise(self, article: Article, vector: Floats | None) -> str:
        """`vector` is the encoder's own vector for the article, if it has one."""
        evidence = self._by_words(article) + self._config.section_weight * self._by_sections(
            article
        )
        chance = self._config.least_word_evidence
        if vector is not None:
            evidence += self._config.embedding_weight * self._by_meaning(vector)
            # The cosines are noisy, and the largest of n standard normals is about √(2 ln n).
            chance = np.sqrt(2 * np.log(len(evidence)))
        if evidence.max() <= chance:
            return self._taxonomy.fallback
        # The top level is chosen first, so that evidence spread over its leaves is not lost.
        odds = self._under * np.exp(evidence - evidence.max())
        odds = odds[(odds.sum(axis=1) / np.sqrt(self._under.sum(axis=1))).argmax()]
        best = [self._leaves[i] for i in np.flatnonzero(odds >= 0.999 * odds.max())]
        if len(best) == 1:
            return best[0].path
        general = f"{best[0].top}/general"
        return general if any(leaf.path == general for leaf in self._leaves) else best[0].top

    def _by_meaning(self, vector: Floats) -> Floats:
        """Cosines to each leaf's examples, less what all the examples have in common."""
        mean, centres = self._centres
        return centres @ _unit(vector - mean)

    def _by_words(self, article: Article) -> Floats:
        rows, weights = self._lexicon
        found = np.concatenate([article_terms(article), terms(" ".join(_tags(article)))])
        known = [rows[term] for term in sorted(set(found.tolist())) if term in rows]
        return np.asarray(weights[known].sum(axis=0) / max(len(known), 1) ** 0.5, np.float32)

    def _by_sections(self, article: Article) -> Floats:
        names = {tuple(stems(name)) for name in (*_tags(article), *_url_sections(article.url))}
        named = [self._sections[name] for name in names if name in self._sections]
        return reduce(np.maximum, named, np.zeros(len(self._leaves), np.float32))

    @cached_property
    def _centres(self) -> tuple[Floats, Floats]:
        assert self._encoder is not None
        groups = [leaf.descriptions() for leaf in self._leaves]
        texts = [text for group in groups for text in group]
        vectors = self._taxonomy.encode_examples(self._encoder, texts)
        ends = np.cumsum([len(group) for group in groups])
        centres = np.array([part.mean(axis=0) for part in np.split(vectors, ends[:-1])])
        mean = vectors.mean(axis=0)
        return mean, _unit(centres - mean)

    @cached_property
    def _lexicon(self) -> tuple[dict[int, int], Floats]:
        """A row for each term, and in each row the term's evidence for every leaf."""
        counted: Counter[tuple[int, int]] = Counter()
        for column, leaf in enumerate(self._leaves):
            for example in leaf.examples:
                counted.update((term, column) for term in set(terms(example).tolist()))
        for category in self._taxonomy.categories:
            listed = set(terms(" ".join((category.words, *category.names))).tolist())
            columns = [i for i, leaf in enumerate(self._leaves) if category.contains(leaf)]
            weight = self._config.listed_word - (len(columns) != 1)
            counted.update({(term, column): weight for term in listed for column in columns})
        rows = {term: row for row, term in enumerate(dict.fromkeys(term for term, _ in counted))}
        counts = np.zeros((len(rows), len(self._leaves)), np.float32)
        for (term, column), count in counted.items():
            counts[rows[term], column] = count
        # A word of one leaf is weaker evidence for its siblings too.
        shared = counts @ self._siblings / self._siblings.sum(axis=0)
        # A word says less the more top levels it is spread over (the root of Simpson's index).
        spread = counts @ self._under.T / np.sqrt(self._under.sum(axis=1))
        focus = np.linalg.norm(spread, axis=1) / spread.sum(axis=1)
        return rows, (np.log1p(2 * (counts + shared)) * focus[:, None]).astype(np.float32)

    @cached_property
    def _sections(self) -> dict[tuple[str, ...], Floats]:
        """For each name of a section, 1 for the leaves it names and less for their siblings."""
        sections: defaultdict[tuple[str, ...], Floats] = defaultdict(
            lambda: np.zeros(len(self._leaves), np.float32)
        )
        for category in self._taxonomy.categories:
            held = np.array([category.contains(leaf) for leaf in self._leaves])
            evidence = np.where(held, 1, 0.6 * (self._siblings @ held)).astype(np.float32)
            # Feeds too have a catch-all, and "World" holds anything that happened abroad.
            if category.path == section_of(self._taxonomy.fallback):
                evidence /= 3
            for name in {tuple(stems(name)) for name in category.names} - {()}:
                sections[name] = np.maximum(sections[name], evidence)
        return dict(sections)


def _tags(article: Article) -> list[str]:
    """A folder such as ``News/Science & Health`` counts as each of its parts."""
    tags = [tag[:100] for tag in article.tags[:_MOST_TAGS]]
    return [part for tag in tags for part in re.split(r"[/&,|>]| and ", tag)]


def _url_sections(url: str) -> Iterator[str]:
    """What may name a section: ``sport.host``, ``/sport/``, and ``/sport-123`` at the end."""
    host, *folders = re.split("[?#]", url[:500].partition("://")[2])[0].rstrip("/").split("/")
    yield from host.split(".")[:-2]
    yield from folders[:-1]
    if folders and (numbered := _NUMBERED_SECTION.fullmatch(folders[-1])):
        yield numbered[1]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))
