"""Whether a sentence adds to a headline, to other sentences, or to what someone has read."""

from collections.abc import Sequence
from functools import lru_cache

from mynews.domain.articles import Article
from mynews.engine.briefs.config import BriefConfig
from mynews.engine.briefs.content import Content, content_of
from mynews.engine.briefs.quotes import Quote, quotable

_CHARACTERS_READ = 6000


def adds_to(quote: Quote, title: Content, is_headline: bool, config: BriefConfig) -> bool:
    """Whether it says more than a headline."""
    share = config.other_headline_share if is_headline else config.share_beyond_headline
    is_retold = _retells(quote, title, config)
    words = config.words_beyond_retold_headline if is_retold else config.words_beyond_headline
    least = max(words, share * len(quote.content))
    has_new_figure = not quote.figures <= title and not (is_headline and title <= quote.content)
    return len(quote.content - title) >= least or has_new_figure


def repeats(quote: Quote, earlier: Sequence[Quote], title: Content, config: BriefConfig) -> bool:
    """Whether it says again what earlier sentences, and the headline above them, have said."""
    if not earlier:
        return False
    # Two sentences may well name the same people, so the rest of their words count for more.
    claims = quote.content - quote.names
    said = title.union(*(each.content for each in earlier))
    return (
        len(claims & said) >= config.repeated_claims * len(claims)
        or len(quote.content & said) > config.repeated_words * len(quote.content)
        or any(_counts_the_same(quote, each) for each in earlier)
        or (_retells(quote, title, config) and any(_retells(e, title, config) for e in earlier))
    )


def _retells(quote: Quote, title: Content, config: BriefConfig) -> bool:
    return len(quote.content & title) >= max(3, config.retold_share * len(title))


def _counts_the_same(one: Quote, other: Quote) -> bool:
    """Whether both give a figure for one thing, be it the same figure or not."""
    if not (one.figures and other.figures):
        return False
    return bool(one.figures & other.figures) or len(one.content & other.content - one.names) > 1


class Knowledge:
    """What some articles told their reader."""

    def __init__(self, read: Sequence[Article], config: BriefConfig) -> None:
        self._read, self._config = read, config
        self._told = list(map(_told_by, read))
        self._content: Content = frozenset().union(*self._told)

    def is_added_to(self, quote: Quote, report: Article) -> bool:
        if not self._read:
            return False
        unknown = quote.content - self._content
        # A figure that differs from a later report's is out of date, and not news.
        if not unknown.isdisjoint(quote.figures) and self._is_latest(report):
            return True
        config = self._config
        share = config.new_share_in_event if self._knows_event(quote, report) else config.new_share
        # News of a thread is bound to name people and places that the reader knows.
        telling = quote.content - (quote.names & self._content)
        return len(unknown) >= max(config.new_words, share * len(telling))

    def _knows_event(self, quote: Quote, report: Article) -> bool:
        """Whether they read a report of its story, or one much like it or its headline."""
        title, claims = quotable(report).title, quote.content - quote.names
        least = max(3, self._config.retold_share * len(title))
        return any(each.story == report.story for each in self._read) or any(
            len(title & told) >= least or len(claims & told) >= self._config.words_of_known_event
            for told in self._told
        )

    def _is_latest(self, report: Article) -> bool:
        dates = [each.published for each in self._read if each.published]
        return not dates or not report.published or report.published >= max(dates)


def _told_by(article: Article) -> Content:
    return _content(
        article.title, article.summary[:_CHARACTERS_READ], article.body[:_CHARACTERS_READ]
    )


@lru_cache(512)
def _content(*texts: str) -> Content:
    return content_of("\n".join(texts))
