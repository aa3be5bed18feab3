"""Choosing the sentences of a brief."""

from collections.abc import Sequence

from mynews.domain.articles import Article, Sentence
from mynews.engine.briefs.quotes import quotes, term_set


def brief(
    reports: Sequence[Article], read: Sequence[Article] = (), *, only_new: bool = False
) -> tuple[Sentence, ...]:
    """The brief of a story's reports, the lead first, for someone who has `read` some articles."""
    known = frozenset[int]().union(*(term_set(f"{a.title} {a.summary}") for a in read))
    said, chosen = term_set(reports[0].title) if reports else frozenset(), list[Sentence]()
    for report in reports:
        for quote in quotes(report.summary or report.body)[: 1 if len(reports) > 1 else 2]:
            new = bool(read) and 2 * len(quote.terms - known) > len(quote.terms)
            if 2 * len(quote.terms - said) > len(quote.terms) and (new or not only_new):
                chosen.append(Sentence(quote.text, report.id, new))
                said |= quote.terms
    return tuple(chosen[:3])
