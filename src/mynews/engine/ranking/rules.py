"""Which articles a user's rules on words and sources match."""

from collections.abc import Sequence

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule
from mynews.engine.documents import Mask
from mynews.engine.ranking.ranker import Request, per_request
from mynews.engine.state.index import LiveIndex
from mynews.engine.text.tokens import terms


@per_request
def rules(request: Request, effect: RuleEffect) -> list[tuple[Rule, Mask]]:
    """The user's rules with this effect, each with the articles that it matches."""
    chosen = (rule for rule in request.reader.rules if rule.effect == effect)
    return [(rule, matches(request.index, rule)) for rule in chosen]


def matches(index: LiveIndex, rule: Rule) -> Mask:
    if rule.type == ActionType.SOURCE_RULE:
        return from_sources(index, [rule.text])
    return index.containing(terms(rule.text))


def from_sources(index: LiveIndex, sources: Sequence[str]) -> Mask:
    names = {source.casefold() for source in sources}
    return index.sources.where(lambda source: source.casefold() in names, len(index))
