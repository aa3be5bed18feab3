"""Editions from random logs, checked against the log and not against the engine's state."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from mynews.domain import reasons as facts
from mynews.domain.categories import category_name, is_under, section_of
from mynews.domain.events import ActionType, EventType
from mynews.domain.overrides import Override, OverrideAction
from mynews.domain.times import DAY, HOUR, moment
from mynews.engine.state.popularity import CrowdConfig
from tests.support.documents import NOON, TOPICS, document
from tests.support.engines import RANKERS, Install

SMALL = {"fewest_live": 40, "live_window": 2 * DAY}
SUBJECTS = {"chess": "Chess", "comet": "Astronomy", "opera": "Classical music"}
UNDOES = {ActionType.UNREAD: "read", ActionType.UNSTAR: "starred", ActionType.UNRATE: "liked"}


class Log:
    """Sends entries to an install, and keeps its own account of them."""

    def __init__(self, seed, **settings):
        self.chance, self.install, self.now = random.Random(seed), Install(**settings), NOON
        self.documents, self.topics = {}, {}
        self.did = defaultdict(set)
        """Ann's articles, by verb."""
        self.boosts, self.typed, self.rules, self.separated = set(), {}, set(), set()
        self.followed = set()
        self.others = defaultdict(dict)
        """When each other user read each article."""

    def next_day(self):
        self.now, chance = self.now + DAY, self.chance
        for _ in range(60):
            id = str(len(self.documents))
            story = chance.choice([int(id), -1 - int(id) // 20, -1000 - chance.randrange(25)])
            topic = random.Random(story).choice(list(TOPICS))
            age = chance.uniform(0, 30) - (self.now - NOON) / HOUR
            fields = {"story": f"story {story}", "source": f"Outlet {chance.randrange(7)}"}
            fields |= {"subject": SUBJECTS.get(topic), "thread": f"{topic} {story % 12}"}
            self.documents[id] = document(id, topic, hours_old=age, **fields)
            if int(id) % 150 == 149:
                pin = Override(id, OverrideAction.PIN, moment(self.now))
                self.documents[id] = replace(self.documents[id], overrides=(pin,))
            self.topics[id] = topic
            self.install.add(self.documents[id])
        if chance.random() < 0.3:
            self.install.restart()

    def send(self, verb, type, id, **fields):
        self.install.send(type, id, at=self.now, **fields)
        self.did[verb].add(id)

    def respond(self, edition):
        chance = self.chance
        for pick in edition:
            self.send("shown", EventType.SHOWN, pick.id, weight=chance.choice([0, 1]))
        reports = [id for pick in edition for id in (pick.id, *pick.also[:1])]
        for id in dict.fromkeys(reports + chance.sample(list(self.documents), 6)):
            is_liked = self.topics[id] in ("chess", "comet") or self.source(id) == "Outlet 0"
            if chance.random() < (0.6 if is_liked else 0.1):
                self.mark(id)

    def mark(self, id):
        match self.chance.randrange(8):
            case 0:
                self.send("starred", EventType.STAR, id)
            case 1:
                self.did["disliked"].discard(id)
                self.send("liked", EventType.LIKE, id)
            case 2:
                self.did["liked"].discard(id)
                self.send("disliked", EventType.DISLIKE, id)
            case _:
                self.send("read", EventType.READ, id)

    def steer(self):
        chance = self.chance

        def act(type, target, detail=""):
            self.install.act(type, target, detail, at=self.now)

        type, verb = chance.choice(list(UNDOES.items()))
        for id in sorted(self.did[verb])[-2:]:
            act(type, id)
            self.did[verb].remove(id)
        for id in chance.sample(list(self.documents)[-60:], 8):
            act(ActionType.REJOIN if id in self.separated else ActionType.SEPARATE, id)
            self.separated ^= {id}
        topic = chance.choice(list(TOPICS))
        match chance.randrange(6):
            case 0 | 1:
                nodes = [node.id for node in self.profile().children]
                interest = chance.choice([TOPICS[topic], *nodes[:1], *sorted(self.boosts)])
                act(ActionType.RESET if interest in self.boosts else ActionType.BOOST, interest)
                self.boosts ^= {interest}
            case 2:
                self.install.add(document(f"note {topic}", topic, feeds=frozenset()))
                act(ActionType.DESCRIBE, f"note {topic}", f"My {topic}")
                self.typed[f"My {topic}"] = topic
            case 3 if not self.rules:
                act(ActionType.WORD_RULE, topic, "always")
                self.rules.add(topic)
            case 4:
                act(ActionType.THREAD, id, "follow")
                self.followed.add(self.thread(id))

    def others_read(self):
        for id in self.chance.sample(list(self.documents)[-60:], 6):
            for user in range(self.chance.choice([1, 9])):
                self.install.read(id, user=str(user), at=self.now)
                self.others[id][user] = self.now

    def profile(self):
        return self.install.engine.profile("ann", self.now)

    def source(self, id):
        return self.documents[id].source

    def story(self, id):
        return id if id in self.separated else self.documents[id].analysis.story

    def thread(self, id):
        return self.documents[id].analysis.thread

    def section(self, id):
        return category_name(section_of(self.documents[id].analysis.category))

    def read(self):
        return self.did["read"] - self.did["disliked"]


class Checks:
    """One method for each type of fact."""

    def __init__(self, log):
        self.log, self.nodes = log, {node.id: node for node in log.profile().walk()}

    def always_rule(self, id, fact):
        assert fact.text == self.log.topics[id]
        assert fact.text in self.log.rules

    def typed_interest(self, id, fact):
        assert self.log.typed[fact.name] == self.log.topics[id]

    def near_typed_interest(self, id, fact):
        typed = TOPICS[self.log.typed[fact.name]]
        assert section_of(typed) == section_of(TOPICS[self.log.topics[id]])

    def followed_thread(self, id, fact):
        assert self.log.thread(id) in self.log.followed

    def boosted(self, id, fact):
        assert fact.interest in self.log.boosts
        if "//" in fact.interest:
            assert fact.name == self.nodes[fact.interest].name
        else:
            assert is_under(self.log.documents[id].analysis.category, fact.interest)
            assert fact.name == category_name(fact.interest)

    def reads_on_subject(self, id, fact):
        topics = self.log.topics
        assert fact.name == SUBJECTS[topics[id]]
        reads = [each for each in self.log.read() if topics[each] == topics[id]]
        assert sorted(fact.articles) == sorted(reads)
        assert len(fact.articles) > 1

    def similar_to(self, id, fact):
        assert fact.article in self.log.did[fact.verb] - self.log.did["disliked"]
        assert fact.title == self.log.documents[fact.article].title
        one, other = (self.log.documents[each].analysis.vector for each in (id, fact.article))
        assert one @ other > 0.2

    def reads_from_source(self, id, fact):
        assert fact.source == self.log.source(id)
        reads = [each for each in self.log.read() if self.log.source(each) == fact.source]
        assert sorted(fact.articles) == sorted(reads)

    def coverage(self, id, fact):
        log = self.log
        sources = {log.source(each) for each in log.documents if log.story(each) == log.story(id)}
        assert fact.sources == len(sources) > 1

    def popular(self, id, fact):
        span = {"right now": 3 * HOUR, "today": DAY, "this week": 7 * DAY}[fact.when]
        recent = [at for at in self.log.others[id].values() if self.log.now - at <= span]
        assert len(recent) >= CrowdConfig().quorum

    def read_together(self, id, fact):
        assert len(self.log.others[id]) >= CrowdConfig().quorum

    def exploring(self, id, fact):
        assert fact.subject == SUBJECTS.get(self.log.topics[id], "")
        assert self.log.topics[id] not in self.log.typed.values()

    def overridden(self, id, fact):
        assert fact.action in [each.action for each in self.log.documents[id].overrides]

    def recent(self, id, fact):
        assert fact.age == pytest.approx(self.log.now - self.log.documents[id].time)
        assert fact.section == self.log.section(id)


CHECKS = {
    facts.AlwaysRule: Checks.always_rule,
    facts.TypedInterest: Checks.typed_interest,
    facts.Boosted: Checks.boosted,
    facts.ReadsOnSubject: Checks.reads_on_subject,
    facts.NearTypedInterest: Checks.near_typed_interest,
    facts.FollowedThread: Checks.followed_thread,
    facts.SimilarTo: Checks.similar_to,
    facts.ReadsFromSource: Checks.reads_from_source,
    facts.Coverage: Checks.coverage,
    facts.Popular: Checks.popular,
    facts.ReadTogether: Checks.read_together,
    facts.Exploring: Checks.exploring,
    facts.Overridden: Checks.overridden,
    facts.Recent: Checks.recent,
}


def test_every_type_of_fact_has_a_check():
    assert set(CHECKS) == set(facts.Fact.__args__)


@pytest.mark.parametrize("seed", range(8))
def test_every_reason_is_true_of_the_log(seed):
    log, checked = Log(seed), Counter()
    for _ in range(8):
        log.next_day()
        log.steer()
        if seed % 2:
            log.others_read()
        edition, checks = log.install.edition(at=log.now), Checks(log)
        unread = [id for id in log.documents if id not in log.did["read"]]
        for pick in [*edition, *log.install.rank("ann", unread, log.now)]:
            CHECKS[type(pick.why)](checks, pick.id, pick.why)
            checked[type(pick.why)] += 1
        log.respond(edition)
    assert len(checked) >= 5


@pytest.mark.parametrize("settings", [{}, SMALL], ids=["live", "evicting"])
@pytest.mark.parametrize("ranker", RANKERS)
def test_no_story_that_was_shown_read_or_disliked_returns(ranker, settings):
    log, offered = Log(ranker, **settings), 0
    for _ in range(8):
        log.next_day()
        for _ in range(2):
            edition = log.install.edition(at=log.now, ranker=ranker, size=10)
            known = {log.story(id) for ids in log.did.values() for id in ids}
            stories = [log.story(pick.id) for pick in edition]
            assert len(stories) == len(set(stories))
            assert not known & set(stories)
            assert max(Counter(log.thread(pick.id) for pick in edition).values(), default=0) <= 2
            offered += len(stories)
            log.respond(edition)
    assert offered > 60
