"""A reader's rules: always or never show articles with some words, or from some source."""

from datetime import datetime

from mynews import limits
from mynews.domain.events import Action, ActionType, RuleEffect
from mynews.domain.interests import Rule
from mynews.errors import InputError, LimitError
from mynews.service import feedback
from mynews.service.install import Install
from mynews.sources.strings import one_line

MOST_RULES = 500


def set_rule(
    install: Install,
    user: str,
    type: ActionType,
    text: str,
    effect: RuleEffect | None,
    at: datetime,
) -> None:
    """Always or never show articles with these words, or from this source. None drops the rule."""
    text = one_line(text)
    if type not in (ActionType.WORD_RULE, ActionType.SOURCE_RULE):
        raise InputError("A rule is on words or on a source.")
    if not 0 < len(text) <= limits.NAME_CHARACTERS:
        raise InputError(f"A rule's words or source have 1 to {limits.NAME_CHARACTERS} characters.")
    if effect and len(of(install, user)) >= MOST_RULES:
        raise LimitError(f"A reader has at most {MOST_RULES} rules.")
    feedback.act(install, [Action(user, type, text, at, effect or "")])


def of(install: Install, user: str) -> list[Rule]:
    return install.learner.ask(lambda engine: engine.rules(user))
