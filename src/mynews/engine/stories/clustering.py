"""Assigns a new article to a story: single-pass clustering by average link."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.documents import Doubles, Floats
from mynews.engine.stories.terms import MOST_TERMS, StoryTerms, are_column_issues
from mynews.engine.stories.window import Assignment, Overlap, Window
from mynews.engine.text.encoder import Embedding

# By number of terms. Two bare headlines of one story have less in common than two leads do.
_LENGTH_FACTORS = ((np.arange(MOST_TERMS + 1).clip(6, 40) / 20) ** -0.1).astype(np.float32)


@dataclass(frozen=True, slots=True)
class ClusteringConfig:
    threshold: float = 0.23
    runner_up_share: float = 0.45
    """This share of the second best story's similarity is added to the threshold. When all the
    news is on one subject, everything is somewhat similar, and a story has to stand out."""
    runner_up_cap: float = 0.25
    """A runner-up more similar than this is probably another part of the same story."""

    shortest_half_life: Seconds = DAY / 2
    longest_half_life: Seconds = 3 * DAY
    same_arrival: Seconds = HOUR
    """An undated article's time is its arrival, so a shorter gap than this counts as none."""

    copy_overlap: float = 0.8
    headline_overlap: float = 0.5
    """A near copy has TF-IDF cosines of at least these, for its whole text and its headline."""

    embedding_share: float = 0.6
    """The sentence vectors' share of similarity. Words have the rest."""
    related_cosine: float = 0.4
    """Below this sentence cosine, shared words may be a coincidence, and count for less."""
    words_only_scale: float = 1.5
    """Puts TF-IDF cosines on the same scale, for an article without a sentence vector."""
    same_source_penalty: float = 0.05
    same_source_lead_cap: float = 0.15
    """The most that two leads of one source can add to their headlines' similarity."""


def new_story(article_id: str) -> Assignment:
    digest = hashlib.blake2b(article_id.encode(errors="replace"), digest_size=8)
    return Assignment(digest.hexdigest(), article_id)


def assign(
    window: Window,
    article_id: str,
    article: StoryTerms,
    embedding: Embedding | None,
    config: ClusteringConfig,
) -> Assignment:
    """Make an article a near copy, a report of a known story, or the start of a new one."""
    if not len(rows := window.candidates(article)):
        return new_story(article_id)
    overlap = window.overlap(article, rows)
    apart = np.abs(window.times[rows] - article.time)
    if not article.dated:
        apart[apart < config.same_arrival] = 0
    same_source = window.sources[rows] == hash(article.source)
    similar = overlap.headlines > config.headline_overlap

    related = np.ones(len(rows), bool)
    # A column's name, such as "Morning briefing", may have only format words and so no terms.
    for i in (same_source & (similar | (article.title_terms == 0))).nonzero()[0].tolist():
        related[i] = not are_column_issues(article.title, window.titles[rows[i]], apart[i])

    copies = overlap.words * (related & similar)
    if copies.max() >= config.copy_overlap:
        return window.assignments[rows[copies.argmax()]]

    cosines = embedding.similarities(window.vectors[rows]) if embedding else None
    similarities = _similarities(overlap, cosines, config)
    if article.source:
        discounted = _without_boilerplate(similarities, overlap, config)
        similarities = np.where(same_source, discounted, similarities)
    stories = window.stories[rows]
    links = _average_links(stories, similarities * related, apart, config)
    best = links.argmax()
    runner_up = min(links[stories != stories[best]].max(initial=0), config.runner_up_cap)
    if links[best] >= config.threshold + config.runner_up_share * runner_up:
        return Assignment(window.assignments[rows[best]].story, article_id)
    return new_story(article_id)


def _similarities(overlap: Overlap, cosines: Floats | None, config: ClusteringConfig) -> Floats:
    """From about 0 to about 1."""
    if cosines is None:
        # One word in common may be a coincidence, however rare it is.
        words = np.where(overlap.shared > 1, overlap.words, overlap.words / 2)
        similarities = np.float32(config.words_only_scale) * words
    else:
        words = overlap.words * (cosines / config.related_cosine).clip(0, 1)
        similarities = config.embedding_share * cosines + (1 - config.embedding_share) * words
        if overlap.has_kicker:
            # The kicker alone makes the sentence vectors of short headlines similar.
            similarities[overlap.shared == 0] /= 2
    own, theirs = _LENGTH_FACTORS[overlap.length], _LENGTH_FACTORS[overlap.their_lengths]
    return np.asarray(similarities * own * theirs)


def _without_boilerplate(
    similarities: Floats, overlap: Overlap, config: ClusteringConfig
) -> Floats:
    """For one source, leads that share more than their headlines do may share only boilerplate."""
    suspect = overlap.words > overlap.headlines + config.same_source_penalty
    most = np.where(suspect, overlap.headlines + config.same_source_lead_cap, np.inf)
    return np.asarray(np.minimum(similarities - config.same_source_penalty, most), np.float32)


def _average_links(
    stories: NDArray[np.int64], similarities: Floats, apart: Doubles, config: ClusteringConfig
) -> Doubles:
    """For each article, the mean similarity of its story's articles, decayed by time apart."""
    # Each story is numbered by the place of its first article.
    groups = (stories[:, None] == stories).argmax(axis=1)
    sizes = np.bincount(groups)[groups]
    nearest, furthest = apart.copy(), apart.copy()
    np.minimum.at(nearest, groups, apart)
    np.maximum.at(furthest, groups, apart)
    # A burst of many reports gets a short half-life, or it would absorb all that follows it. A
    # story with few reports, or one that has run for long, gets a longer one.
    half_lives = np.maximum(2 * config.longest_half_life / sizes, (furthest - nearest)[groups])
    half_lives = half_lives.clip(config.shortest_half_life, config.longest_half_life)
    decayed = similarities * np.exp2(-apart / half_lives)
    return np.asarray(np.bincount(groups, decayed)[groups] / sizes)
