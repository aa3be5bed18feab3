"""Choosing the sentences of a brief: the one that best tells the story, and others that add."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mynews.domain.articles import Article, Sentence
from mynews.engine.briefs import wording
from mynews.engine.briefs.config import BriefConfig
from mynews.engine.briefs.content import Content, content_of
from mynews.engine.briefs.novelty import Knowledge, adds_to, repeats
from mynews.engine.briefs.quotes import Quotable, Quote, quotable

_DEFAULT = BriefConfig()


class _Candidate(NamedTuple):
    quote: Quote
    report: int
    """Its report's place in the story."""
    is_headline: bool = False


def brief(
    reports: Sequence[Article],
    read: Sequence[Article] = (),
    *,
    only_new: bool = False,
    config: BriefConfig = _DEFAULT,
) -> tuple[Sentence, ...]:
    """The brief of a story's reports, the lead first, for someone who has `read` some articles."""
    if not reports:
        return ()
    reports = [reports[0], *(r for r in reports[1:] if not _is_outdated(r, reports[0], config))]
    if len(reports) > config.reports:
        fullest = sorted(reports[1:], key=lambda report: not (report.summary or report.body))
        reports = [reports[0], *fullest][: config.reports]
    story = tuple(map(quotable, reports))
    if not read:
        return () if only_new else _first_brief(story, config)
    knowledge, candidates = Knowledge(read, config), _candidates(story, config)
    new = [each for each in candidates if knowledge.is_added_to(each.quote, reports[each.report])]
    chosen = _choose(new if only_new else candidates, story[0].title, config)
    return tuple(Sentence(each.quote.text, story[each.report].id, each in new) for each in chosen)


def _is_outdated(report: Article, lead: Article, config: BriefConfig) -> bool:
    if not (report.published and lead.published and (lead.summary or lead.body)):
        return False
    return (lead.published - report.published).total_seconds() > config.outdated_after


@lru_cache(2048)
def _first_brief(story: tuple[Quotable, ...], config: BriefConfig) -> tuple[Sentence, ...]:
    """For everyone who has read nothing of the thread, which is nearly everyone."""
    chosen = _choose(_candidates(story, config), story[0].title, config)
    return tuple(Sentence(each.quote.text, story[each.report].id) for each in chosen)


@lru_cache(512)
def _candidates(story: tuple[Quotable, ...], config: BriefConfig) -> list[_Candidate]:
    """What is about the story and says more than the lead's headline, best first."""
    lead = story[0]
    mentions = Counter(word for report in story for word in report.content)
    topic = lead.title | {
        word for word, count in mentions.items() if count > max(1, len(story) / 3)
    }
    found = [
        candidate
        for place, report in enumerate(story)
        if not place or _is_about(report, lead, config)
        for candidate in _offered(report, place, topic, lead.title, config)
        if not (candidate.is_headline and lead.content > lead.title)
        if adds_to(candidate.quote, lead.title, candidate.is_headline, config)
    ]
    return sorted(found, key=lambda each: -_merit(each, topic, lead.title))


def _is_about(report: Quotable, lead: Quotable, config: BriefConfig) -> bool:
    shared = report.content & lead.content
    return not report.has_format and len(shared) >= config.words_shared_with_lead


def _offered(
    report: Quotable, place: int, topic: Content, title: Content, config: BriefConfig
) -> Iterator[_Candidate]:
    for quote in report.quotes:
        needed = config.topic_words if place or quote.place else 1
        if len(quote.content & topic) >= needed and not _dangles(quote, title, config):
            yield _Candidate(quote, place)
    if place and report.headline:
        yield _Candidate(report.headline, place, is_headline=True)


def _dangles(quote: Quote, title: Content, config: BriefConfig) -> bool:
    """Whether it takes as known, with "the", something that the headline has not introduced."""
    if not content_of(wording.sums_up(quote.text)) <= title:
        return True
    opening = content_of(wording.presupposed(quote.text))
    has_digits = any(figure in quote.text.replace(",", "") for figure in quote.figures)
    is_lede = not quote.place and len(quote.content & title) >= config.topic_words
    return bool(opening) and opening.isdisjoint(title) and not (has_digits or is_lede)


def _merit(candidate: _Candidate, topic: Content, title: Content) -> float:
    quote = candidate.quote
    relevance = min(len(quote.content & topic) / 5, 1)
    detail = min(len(quote.content - title) / 12, 1)
    length = max(len(quote.text) - 200, 0) / 400
    early = 0.9 / (1 + quote.place) + 0.15 / (1 + candidate.report)
    subject = 0.25 * bool(quote.names & topic)
    return relevance + subject + 0.5 * detail + 0.15 * bool(quote.figures) + early - length


def _can_open(quote: Quote, title: Content, config: BriefConfig) -> bool:
    """A sentence from the middle of a report is mostly an aside."""
    is_central = len(quote.content & title) >= config.opening_words
    return not quote.place or is_central or bool(quote.figures)


def _choose(
    candidates: Sequence[_Candidate], title: Content, config: BriefConfig
) -> list[_Candidate]:
    """Greedily, those that repeat none before them. Headlines serve if there is nothing else."""
    usable = [each for each in candidates if not each.is_headline] or candidates
    has_one_report = len({each.report for each in usable}) == 1
    per_report = config.sentences_of_one_report if has_one_report else 1
    chosen: list[_Candidate] = []
    for each in usable:
        has_room = sum(other.report == each.report for other in chosen) < per_report
        may_follow = chosen or _can_open(each.quote, title, config)
        if (
            has_room
            and may_follow
            and not repeats(each.quote, [other.quote for other in chosen], title, config)
        ):
            chosen.append(each)
        if len(chosen) == config.sentences:
            break
    return sorted(chosen, key=lambda each: each.quote.place) if has_one_report else chosen
