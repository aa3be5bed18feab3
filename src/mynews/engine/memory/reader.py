"""All that is known of one reader. It is bounded in size, and names nobody else."""

import math
from collections.abc import Callable, Iterable
from typing import Self

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule, Stance
from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.clock import ReaderClock
from mynews.engine.documents import Document, Floats
from mynews.engine.interests.context.map import ContextMap
from mynews.engine.interests.tree import OURS, InterestTree, TreeSettings, TreeView
from mynews.engine.memory.history import History, Mark, Read
from mynews.engine.memory.showings import Showings


def is_under(category: str, path: str) -> bool:
    """Whether a category is the one with this path, or lies beneath it.

    >>> is_under("sport/tennis", "sport"), is_under("sportswear", "sport")
    (True, False)
    """
    return not path or category == path or category.startswith(path + "/")


class Reader:
    def __init__(self, user: str | None, settings: TreeSettings = OURS) -> None:
        self.user = user
        """None for an anonymous visitor."""
        self.feeds: set[int] = set()
        self.clock = ReaderClock()
        self.history = History()
        self.showings = Showings()
        self.tree = InterestTree(settings)
        self.context = ContextMap()
        self.leaning: Floats | None = None
        """How their blend differs from the install's, once there is evidence."""
        self.own_blend: State | None = None
        """An account's weights, which are learned from its own choices alone."""
        self.knows_private = False
        """Whether they have ever learned from an article that is not public."""
        self.all_out_at: Seconds = -math.inf
        """By this time, every article that the profile holds has been published."""
        self.stances: dict[str, Stance] = {}
        """By interest id."""
        self.rules: list[Rule] = []
        self.separated: set[str] = set()
        """Articles that they said are not part of the story they were put in."""
        self._other_trees: dict[TreeSettings, tuple[list[Read], InterestTree]] = {}

    @property
    def bytes(self) -> int:
        """Roughly its size in memory. The tree, which is most of it, grows with the reads."""
        blend = 90_000 if self.own_blend else 0
        return 50_000 + 1_400 * len(self.history.reads) + self.history.bytes + blend

    def tick(self, at: Seconds, article: Document | None) -> None:
        """Note the time of one of their events, and correct any that it shows to be wrong."""
        if (correction := self.clock.tick(at, article)) is not None:
            self.redate(at, correction)

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Count all that is dated after one time as having happened at another, no later."""
        self.history.redate(after, to)
        self.tree.redate(after, to)
        self.context.factors.redate(after, to)

    def learn(self, document: Document, at: Seconds) -> None:
        """Bring the profile into line with the reader's mark on an analysed article."""
        assert document.analysis is not None
        self.knows_private |= document.feeds is not None
        self.all_out_at = max(self.all_out_at, document.out_at)
        mark = self.history.mark_on(document.id)
        strength, learned = mark.strength, mark.learned
        if strength == learned:
            return
        if learned and (earlier := self.history.drop(document.id)):
            at = earlier.at
        if strength < learned:
            self.tree.unlearn(document.id)
            self.context.unlearn(document.id)
        gain = strength - learned if strength > learned > 0 else strength
        if gain > 0:
            self.tree.learn(document, at, gain)
            self.context.learn(document.id, document.analysis.vector, gain)
        if strength:
            self.history.keep(Read(document, document.analysis, at, strength))
        self.history.mark(document.id, Mark(mark.read, mark.starred, mark.rating, strength))

    def describe(self, text: Document, interest: str, at: Seconds) -> None:
        self.knows_private = True
        self.tree.describe(text, interest or text.title, at)

    def take_stance(self, interest: str, stance: Stance) -> None:
        self.stances.pop(interest, None)
        if stance != Stance.NEUTRAL:
            self.stances[interest] = stance
        self.tree.keep(interest, stance != Stance.NEUTRAL)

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
        articles.update(
            read.document.id
            for read in self.history.reads
            if is_under(read.analysis.category, interest)
        )
        for article in sorted(articles):
            self.history.drop(article)
            self.tree.unlearn(article)
            self.context.unlearn(article)
        for gone in {interest, *nodes}.difference(self.tree.view(now).ids):
            self.stances.pop(gone, None)

    def view(self, settings: TreeSettings, now: Seconds) -> TreeView:
        """Their tree under any settings. One that is not their own is grown from their reads."""
        if settings == self.tree.settings:
            return self.tree.view(now)
        return self.grown_tree(settings).view(now)

    def grown_tree(self, settings: TreeSettings) -> InterestTree:
        reads = self.history.reads
        known, tree = self._other_trees.get(settings, ([], None))
        if tree is None or known != reads[: len(known)]:
            known, tree = [], InterestTree(settings)
        for read in reads[len(known) :]:
            tree.learn(read.document, read.at, read.weight)
        self._other_trees[settings] = list(reads), tree
        return tree

    def state(self) -> State:
        kept = [read.document.id for read in self.history.reads + self.history.dislikes]
        return {
            "articles": list(dict.fromkeys([*kept, *self.tree.article_ids()])),
            "feeds": sorted(self.feeds),
            "clock": self.clock.state(),
            "history": self.history.state(),
            "showings": self.showings.state(),
            "tree": self.tree.state(),
            "context": self.context.state(),
            "leaning": self.leaning,
            "own_blend": self.own_blend,
            "knows_private": self.knows_private,
            "stances": {interest: stance.value for interest, stance in self.stances.items()},
            "rules": [[rule.type.value, rule.text, rule.effect.value] for rule in self.rules],
            "separated": sorted(self.separated),
        }

    @classmethod
    def restore(
        cls,
        user: str | None,
        settings: TreeSettings,
        state: State,
        find: Callable[[Iterable[str]], dict[str, Document]],
    ) -> Self:
        reader = cls(user, settings)
        documents = {id_: d for id_, d in find(state["articles"]).items() if d.analysis}
        reader.all_out_at = max((d.out_at for d in documents.values()), default=-math.inf)
        reader.feeds = set(state["feeds"])
        reader.clock.load(state["clock"])
        reader.history.load(state["history"], documents)
        reader.showings.load(state["showings"])
        reader.tree = InterestTree.restore(settings, state["tree"], documents)
        reader.context = ContextMap.restore(state["context"])
        reader.leaning, reader.own_blend = state["leaning"], state["own_blend"]
        reader.knows_private = state["knows_private"]
        reader.stances = {interest: Stance(stance) for interest, stance in state["stances"].items()}
        for kind, text, effect in state["rules"]:
            reader.set_rule(ActionType(kind), text, effect)
        reader.separated = set(state["separated"])
        return reader
