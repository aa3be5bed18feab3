"""A reader's rules: always or never show articles with some words, or from some source."""

from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches

from mynews import limits
from mynews.domain.articles import Article
from mynews.domain.events import Action, ActionType, RuleEffect
from mynews.domain.interests import Rule
from mynews.errors import InputError, LimitError
from mynews.service import articles, feedback
from mynews.service.install import Install
from mynews.sources.strings import one_line
from mynews.store import rules, subscriptions

MOST_RULES = 500
EXAMPLES = 5
NEAR_NAMES = 5


@dataclass(frozen=True, slots=True)
class Preview:
    rule: Rule
    count: int
    """How many of the reader's recent articles it matches."""
    examples: list[Article]
    """The newest of those."""
    near_names: list[str] | None
    """For a source that the reader does not have, those with a like name. Otherwise None."""


def set_rule(
    install: Install,
    user: str,
    type: ActionType,
    text: str,
    effect: RuleEffect | None,
    at: datetime,
) -> None:
    """Always or never show articles with these words, or from this source. None drops the rule."""
    text = _checked(type, text)
    if effect and len(of(install, user)) >= MOST_RULES and not find(install, user, type, text):
        raise LimitError(f"A reader has at most {MOST_RULES} rules.")
    feedback.act(install, [Action(user, type, text, at, effect or "")])


def of(install: Install, user: str) -> list[Rule]:
    return install.learner.ask(lambda engine: engine.rules(user))


def find(install: Install, user: str, type: ActionType, text: str) -> Rule | None:
    """The rule that another with this text would replace."""
    key = type, one_line(text).casefold()
    return next((r for r in of(install, user) if (r.type, r.text.casefold()) == key), None)


def preview(install: Install, user: str, rule: Rule, at: datetime) -> Preview:
    """What a rule would match. Nothing is saved."""
    rule = Rule(rule.type, _checked(rule.type, rule.text), rule.effect)
    ids = install.learner.ask(lambda engine: engine.matching(user, rule, at.timestamp()))
    found = articles.find(install, user, ids[:EXAMPLES])
    may_be_unknown = rule.type == ActionType.SOURCE_RULE and not ids
    near_names = _near_names(install, user, rule.text, at) if may_be_unknown else None
    return Preview(rule, len(ids), [found[id] for id in ids[:EXAMPLES] if id in found], near_names)


def _near_names(install: Install, user: str, typed: str, at: datetime) -> list[str] | None:
    """None if the reader has a source of just this name."""
    with install.database.read() as db:
        names = {name.casefold(): name for name in rules.source_names(db, user, at.timestamp())}
        feeds = subscriptions.of(db, user)
    if (typed := typed.casefold()) in names:
        return None
    # A feed that the reader has renamed keeps its own title as its articles' source.
    renamed = [own.feed.title.casefold() for own in feeds if typed in own.title.casefold()]
    longer = sorted((name for name in names if typed in name), key=len)
    shorter = [name for name in names if f" {name} " in f" {typed} "]
    near = dict.fromkeys(
        [*longer, *renamed, *shorter, *get_close_matches(typed, names, cutoff=0.7)]
    )
    return [names[name] for name in near if name in names][:NEAR_NAMES]


def _checked(type: ActionType, text: str) -> str:
    text = one_line(text)
    if type not in (ActionType.WORD_RULE, ActionType.SOURCE_RULE):
        raise InputError("A rule is on words or on a source.")
    if not 0 < len(text) <= limits.NAME_CHARACTERS:
        raise InputError(f"A rule's words or source have 1 to {limits.NAME_CHARACTERS} characters.")
    return text
