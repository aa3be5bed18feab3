"""All that the engine knows of one user. It is bounded in size, and names no other user."""

import math
from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from dataclasses import dataclass, field

from mynews.domain.categories import is_under
from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule, Stance
from mynews.domain.times import Seconds
from mynews.engine.archive import State, Stateful
from mynews.engine.clock import UserClock
from mynews.engine.documents import Document
from mynews.engine.interests.context_map import ContextMap, MapConfig
from mynews.engine.interests.nodes import TreeConfig, is_category
from mynews.engine.interests.tree import InterestTree
from mynews.engine.state.history import History, HistoryConfig, Read
from mynews.engine.state.impressions import Impressions, ImpressionsConfig

Find = Callable[[Iterable[str]], dict[str, Document]]


@dataclass(frozen=True, slots=True)
class UserConfig:
    history: HistoryConfig = field(default_factory=HistoryConfig)
    impressions: ImpressionsConfig = field(default_factory=ImpressionsConfig)
    tree: TreeConfig = field(default_factory=TreeConfig)
    context_map: MapConfig = field(default_factory=MapConfig)


class UserState:
    """Throughout the engine, `user` is an id and `reader` is that user's `UserState`."""

    def __init__(self, user: str | None, config: UserConfig) -> None:
        self.user = user
        """None for an anonymous visitor."""
        self.config = config
        self.feeds: set[int] = set()
        self.clock = UserClock()
        self.history = History(config.history)
        self.impressions = Impressions(config.impressions)
        self.tree = InterestTree(config.tree)
        self.context_map = ContextMap(config.context_map)
        self.stances: dict[str, Stance] = {}
        """By interest id."""
        self.rules: list[Rule] = []
        self.separated: set[str] = set()
        """Articles that they said are not part of the story they were put in."""
        self.has_private_reads = False
        """Whether the profile has ever learned from an article that is not public."""
        self.embargo_end: Seconds = -math.inf
        """By this time, every article that the profile holds has been published."""
        self.ranker_states: dict[str, State] = {}
        """What each learning ranker keeps about this user."""
        self.own_rankers: dict[str, Stateful | State] = {}
        """An account's copy of each learning ranker: its saved state, until it is first used."""

    @property
    def bytes(self) -> int:
        """Roughly its size in memory. The tree, which is most of it, grows with the reads."""
        rankers = 90_000 * len(self.own_rankers)
        return 50_000 + 1_400 * len(self.history.reads) + self.history.bytes + rankers

    def tick(self, at: Seconds, article: Document | None) -> None:
        """Record the time of one of their events, and correct any that it shows to be wrong."""
        if (correction := self.clock.tick(at, article)) is not None:
            self.redate(at, correction)

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Move everything that is dated after one time to another, earlier one."""
        self.history.redate(after, to)
        self.tree.redate(after, to)
        self.context_map.factors.redate(after, to)

    def learn(self, document: Document, at: Seconds, learned: float, strength: float) -> None:
        """Change the strength that the profile holds for an analysed article."""
        assert document.analysis is not None
        self.has_private_reads |= document.feeds is not None
        self.embargo_end = max(self.embargo_end, document.embargo_end)
        if strength == learned:
            return
        if learned and (earlier := self.history.drop(document.id)):
            at = earlier.at
        if strength < learned:
            self.tree.unlearn(document.id)
            self.context_map.unlearn(document.id)
        gain = strength - learned if strength > learned > 0 else strength
        if gain > 0:
            self.tree.learn(document, at, gain)
            self.context_map.learn(document.id, document.analysis.vector, gain)
        if strength:
            self.history.add(Read(document, document.analysis, at, strength))

    def describe(self, text: Document, interest: str, at: Seconds) -> None:
        self.has_private_reads = True
        self.tree.describe(text, interest or text.title, at)

    def set_stance(self, interest: str, stance: Stance) -> None:
        self.stances.pop(interest, None)
        if stance != Stance.NEUTRAL:
            self.stances[interest] = stance
        self.tree.pin(interest, stance != Stance.NEUTRAL)

    def set_rule(self, kind: ActionType, text: str, effect: str) -> None:
        """An empty effect drops the rule."""
        key = kind, text.casefold()
        self.rules = [rule for rule in self.rules if (rule.type, rule.text.casefold()) != key]
        if effect:
            self.rules.append(Rule(kind, text, RuleEffect(effect)))

    def forget(self, interest: str, now: Seconds) -> None:
        """Drop an interest and the reads behind it. They stay read."""
        nodes, articles = self.tree.view(now).ids, set(self.tree.article_ids())
        self.tree.forget(interest)
        articles.difference_update(self.tree.article_ids())
        reads = self.history.reads
        articles.update(read.document.id for read in reads if is_under(read.category(), interest))
        for article in sorted(articles):
            self.history.drop(article)
            self.tree.unlearn(article)
            self.context_map.unlearn(article)
        for gone in {interest, *nodes}.difference(self.tree.view(now).ids):
            self.stances.pop(gone, None)

    def public_part(self, now: Seconds) -> "UserState":
        """A copy whose interests are learned again from their reads of public articles alone."""
        part = UserState(self.user, self.config)
        part.history = history = copy(self.history)
        history.reads = [read for read in history.reads if read.document.feeds is None]
        history.dislikes = [read for read in history.dislikes if read.document.feeds is None]
        for read in history.reads:
            part.tree.learn(read.document, read.at, read.weight)
            part.context_map.learn(read.document.id, read.analysis.vector, read.weight)
        nodes = part.tree.view(now).ids
        part.stances = {i: s for i, s in self.stances.items() if is_category(i) or i in nodes}
        part.impressions, part.rules, part.separated = self.impressions, self.rules, self.separated
        return part

    def state(self) -> State:
        kept = [read.document.id for read in self.history.reads + self.history.dislikes]
        own = {key: r if isinstance(r, dict) else r.state() for key, r in self.own_rankers.items()}
        return {
            "articles": list(dict.fromkeys([*kept, *self.tree.article_ids()])),
            "feeds": sorted(self.feeds),
            "clock": self.clock.state(),
            "history": self.history.state(),
            "impressions": self.impressions.state(),
            "tree": self.tree.state(),
            "context_map": self.context_map.state(),
            "stances": {interest: stance.value for interest, stance in self.stances.items()},
            "rules": [[rule.type.value, rule.text, rule.effect.value] for rule in self.rules],
            "separated": sorted(self.separated),
            "has_private_reads": self.has_private_reads,
            "rankers": deepcopy([self.ranker_states, own]),
        }

    def load(self, state: State, find: Find) -> None:
        documents = {id_: d for id_, d in find(state["articles"]).items() if d.analysis}
        self.embargo_end = max((d.embargo_end for d in documents.values()), default=-math.inf)
        self.feeds = set(state["feeds"])
        self.clock.load(state["clock"])
        self.history.load(state["history"], documents)
        self.impressions.load(state["impressions"])
        self.tree.load(state["tree"], documents)
        self.context_map.load(state["context_map"])
        self.stances = {interest: Stance(stance) for interest, stance in state["stances"].items()}
        for kind, text, effect in state["rules"]:
            self.set_rule(ActionType(kind), text, effect)
        self.separated = set(state["separated"])
        self.has_private_reads = state["has_private_reads"]
        self.ranker_states, self.own_rankers = deepcopy(state["rankers"])
