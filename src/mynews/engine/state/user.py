"""All that the engine knows of one user. It is bounded in size, and names no other user."""

import math
from copy import copy, deepcopy
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from mynews.domain.categories import is_under
from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule, Stance
from mynews.domain.times import Seconds
from mynews.engine.archive import State, Stateful
from mynews.engine.clock import UserClock
from mynews.engine.documents import Document
from mynews.engine.interests.context_map import ContextMap, MapConfig
from mynews.engine.interests.nodes import TYPED, TreeConfig, is_category
from mynews.engine.interests.tree import InterestTree
from mynews.engine.interests.view import TreeView
from mynews.engine.state.following import Find, Following, FollowingConfig
from mynews.engine.state.history import History, HistoryConfig, Read, loaded_reads, saved_reads
from mynews.engine.state.impressions import Impressions, ImpressionsConfig


@dataclass(frozen=True, slots=True)
class UserConfig:
    history: HistoryConfig = field(default_factory=HistoryConfig)
    impressions: ImpressionsConfig = field(default_factory=ImpressionsConfig)
    tree: TreeConfig = field(default_factory=TreeConfig)
    context_map: MapConfig = field(default_factory=MapConfig)
    following: FollowingConfig = field(default_factory=FollowingConfig)
    texts_per_interest: int = 50
    forget_cosine: float = 0.45
    """Forgetting an interest also drops the reads this close to it, wherever they were filed."""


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
        self.following = Following(config.following)
        self.forgotten: State | None = None
        """What the latest `forget` dropped, so that it can be taken back."""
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
        return (
            50_000
            + 1_400 * len(self.history.reads)
            + self.history.bytes
            + rankers
            + 150 * len(self.impressions.stories)
        )

    @property
    def is_blank(self) -> bool:
        """Whether they have no event or action."""
        return self.clock.latest == -math.inf

    def tick(self, at: Seconds, article: Document | None) -> None:
        """Record the time of one of their events, and correct any that it shows to be wrong."""
        if (correction := self.clock.tick(at, article)) is not None:
            self.redate(at, correction)

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Move everything that is dated after one time to another, earlier one."""
        self.history.redate(after, to)
        self.impressions.redate(after, to)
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
            sought = document.id not in self.impressions.stories
            self.history.add(Read(document, document.analysis, at, strength, sought))

    def describe(self, text: Document, name: str, at: Seconds) -> None:
        assert text.analysis is not None
        self.has_private_reads, name = True, name or text.title
        texts = self.history.descriptions.setdefault(name, [])
        if all(earlier.document.id != text.id for earlier in texts):
            texts.append(Read(text, text.analysis, at, 1.0))
            del texts[: -self.config.texts_per_interest]
            self.tree.describe(text, name, at)

    def set_stance(self, interest: str, stance: Stance) -> None:
        interest = self.tree.resolve(interest)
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
        """Drop an interest, with every read, text and stance about it. Reads stay marked."""
        asked = interest
        interest, view, history = self.tree.resolve(interest), self.tree.view(now), self.history
        reads, stances = self._reads_about(interest, view), dict(self.stances)
        self.tree.forget(interest)
        for read in reads:
            history.drop(read.document.id)
            self.tree.unlearn(read.document.id)
            self.context_map.unlearn(read.document.id)
        nodes = self.tree.view(now).ids
        typed = [name for name in history.descriptions if TYPED + name not in nodes]
        self.stances = {
            id_: stance
            for id_, stance in stances.items()
            if (not is_under(id_, interest) if is_category(id_) else id_ in nodes)
        }
        is_repeat = self.forgotten is not None and self.forgotten["interest"] == asked
        if is_repeat and not (reads or typed or self.stances != stances):
            return  # Keep what the first request dropped, for Undo.
        self.forgotten = {
            "interest": asked,
            "at": now,
            "reads": saved_reads(reads),
            "texts": {name: saved_reads(history.descriptions.pop(name)) for name in typed},
            "stances": {
                id_: stance.value for id_, stance in stances.items() if id_ not in self.stances
            },
        }

    def unforget(self, find: Find) -> None:
        """Take back the latest `forget`, by learning again what it dropped."""
        forgotten, self.forgotten = self.forgotten, None
        if forgotten is None:
            return
        for name, saved in forgotten["texts"].items():
            for text in loaded_reads(saved, find(article for article, *_ in saved)):
                self.describe(text.document, name, text.at)
        saved = forgotten["reads"]
        for read in loaded_reads(saved, find(article for article, *_ in saved)):
            if (strength := self.history.mark_on(read.document.id).strength) > 0:
                self.history.drop(read.document.id)
                self.tree.unlearn(read.document.id)
                self.learn(read.document, read.at, 0.0, strength)
        for interest, stance in forgotten["stances"].items():
            self.set_stance(interest, Stance(stance))

    def _reads_about(self, interest: str, view: TreeView) -> list[Read]:
        """Those under a category or node, and any others that are close to them, oldest first."""
        marked = [r for reads in view.reads for r in reads if r.document.id in self.history]
        every = {r.document.id: Read(r.document, r.analysis, r.at, r.weight) for r in marked}
        every |= {read.document.id: read for read in self.history.reads}
        if is_category(interest):
            own = [r.document for r in every.values() if is_under(r.category(), interest)]
        else:
            place = view.layout.index.get(interest)
            own = [] if place is None else view.documents(*view.layout.branch(place))
        if not (analyses := [document.analysis for document in own if document.analysis]):
            return []
        vector_of, ids = self.config.tree.vector_of, {document.id for document in own}
        centre = np.mean([vector_of(analysis) for analysis in analyses], axis=0)
        least = self.config.forget_cosine * np.linalg.norm(centre)
        about = (
            r for id_, r in every.items() if id_ in ids or vector_of(r.analysis) @ centre >= least
        )
        return sorted(about, key=lambda read: read.at)

    def public_part(self, now: Seconds) -> "UserState":
        """A copy whose interests are learned again from their reads of public articles alone."""
        part = UserState(self.user, self.config)
        part.history = history = copy(self.history)
        history.reads = [read for read in history.reads if read.document.feeds is None]
        history.descriptions = {}
        history.dislikes = [read for read in history.dislikes if read.document.feeds is None]
        for read in history.reads:
            part.tree.learn(read.document, read.at, read.weight)
            part.context_map.learn(read.document.id, read.analysis.vector, read.weight)
        nodes = part.tree.view(now).ids
        part.stances = {i: s for i, s in self.stances.items() if is_category(i) or i in nodes}
        part.impressions, part.rules, part.separated = self.impressions, self.rules, self.separated
        part.following = self.following
        return part

    def state(self) -> State:
        history = self.history
        kept = [
            r.document.id
            for r in chain(history.reads, history.dislikes, *history.descriptions.values())
        ]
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
            "following": self.following.state(),
            "forgotten": self.forgotten,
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
        self.following.load(state["following"])
        self.forgotten, self.has_private_reads = state["forgotten"], state["has_private_reads"]
        self.ranker_states, self.own_rankers = deepcopy(state["rankers"])
