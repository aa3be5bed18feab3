"""Telling an item's own text from its links, adverts and counters, and its feed's standing text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

from mynews.engine.text.sentences import sentences
from mynews.engine.text.stop_words import FORMAT_WORDS, STOP_WORDS
from mynews.sources.markup import Line

_LEAST_STANDING, _LEAST_STANDING_SHARE = 3, 0.2
_SHORTEST_REPEAT = 20
"""Characters. A shorter sentence, such as "Not quite.", may recur by chance."""
_LONGEST_LABEL, _SHORTEST_PROSE = 20, 70
"""Characters."""
_LONGEST_LINK = 6
"""In words."""

_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|\b[a-z0-9-]{2,40}\.[a-z]{2,6}/[!-~]+")
_CHAPTER = re.compile(r"\(?\d\d?(?::\d\d){1,2}\)? ")
_HASHTAGS = re.compile(r"(?:^|(?<=[.!?…|]) |(?= #\w+ #\w))(?: ?#[^\W\d]\w*)+$")
_SENTENCE_END = re.compile(r"[.!?…](?: |\W*$)|[。！？]")
_NOTICE = re.compile(
    r"^\W*(?:©|Copyright (?:©|\(c\)|\d{4}))|\d% off\b|\b(?:promo|discount|coupon|use) code\b"
    r"|\b(?:this|today.s) (?:\w+ )?(?:video|episode|post|issue|podcast)\b.{0,30}"
    r"\b(?:sponsor|(?:presented|supported|brought to you) by)"
    r"|\bfor sponsoring\b|^\W*(?:sponsored|brought to you) by [^,]*$"
    r"|\b(?:my|our|today.s) sponsors?\b"
    r"|^\W*(?:please )?(?:subscribe|sign up) (?:to|for|on|at|here|now|today)\b"
    r"|^\W*(?:follow|support) (?:us|me|the (?:show|channel)) (?:on|at)\b",
    re.IGNORECASE,
)
_NOTICE_HINT = re.compile(
    "©|copyright|% off| code|sponsor|ted by|you by|subscribe |sign up |follow |support "
)
_COUNTER = re.compile(r"\W*[^\W\d]+: \d[\d,]*")
_SPONSORS_HEADING = re.compile(r"\W*(?:\w+ ){0,2}sponsors?\W*", re.IGNORECASE)
_WORD = re.compile(r"(?=([\u0e00-\u0eff\u3040-\u9fff]{2}))|([^\W\d\u0e00-\u0eff\u3040-\u9fff]{3,})")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class Repeats:
    """In how many of a feed's items each sentence stands."""

    counts: Counter[str]
    items: int
    by_line: dict[str, list[str]]
    """The sentences of the lines that were counted."""

    @classmethod
    def among(cls, items: Sequence[Iterable[Line]]) -> "Repeats":
        texts = {line.text for lines in items for line in lines}
        by_line = {text: list(sentences(text)) for text in texts}
        found = ({each for line in lines for each in by_line[line.text]} for lines in items)
        return cls(Counter(chain.from_iterable(found)), len(items), by_line)

    def is_repeated(self, sentence: str) -> bool:
        return self.counts.get(sentence, 0) > 1 and len(sentence) >= _SHORTEST_REPEAT

    def is_standing(self, sentence: str) -> bool:
        """Two clips of one event share a description, so text on the subject must recur more."""
        least = max(_LEAST_STANDING, _LEAST_STANDING_SHARE * self.items)
        return self.is_repeated(sentence) and self.counts[sentence] >= least


NO_REPEATS = Repeats(Counter(), 0, {})


def own_text(lines: Sequence[Line], title: str, source: str, repeats: Repeats) -> Iterator[str]:
    """What is left of each line once the boilerplate has gone.

    >>> lines = ["Tides, explained. More: https://a.example", "Shop: https://b.example", "Votes: 7"]
    >>> list(own_text([Line(text, text) for text in lines], "On tides", "Quay", NO_REPEATS))
    ['Tides, explained.']
    """
    if not any(_is_suspect(line, repeats) for line in lines):  # as in most items, so be quick
        return (line.text for line in lines if not _is_link(line) and _LETTER.search(line.text))
    topic = _words(title) - _words(source)
    if any(_has_address(line.text) for line in lines):
        lines = [line for line in lines if not _COUNTER.fullmatch(line.text)]
    lines = [
        *lines[:1],
        *takewhile(lambda line: not _SPONSORS_HEADING.fullmatch(line.text), lines[1:]),
    ]
    own = (
        (line.text, "" if _is_link(line) else _own_sentences(line.text, topic, repeats))
        for line in lines
    )
    are_notes = sum(_has_address(text) or _is_chapter(text) for text, _ in lines) >= 2
    kept = _description(own, topic) if are_notes else (text for _, text in own)
    return filter(_LETTER.search, kept)


def _is_suspect(line: Line, repeats: Repeats) -> bool:
    """Whether it may be boilerplate of any kind but a bare link."""
    text = line.text
    if "#" in text or _has_address(text) or _is_chapter(text) or _NOTICE_HINT.search(text.lower()):
        return True
    every = repeats.by_line.get(text) or sentences(text)
    return any(map(repeats.is_repeated, every)) and not _is_link(line)


def _description(lines: Iterable[tuple[str, str]], topic: set[str]) -> Iterator[str]:
    """The prose in a video's or a post's notes, given each line and its own sentences.

    Links come before and after it. Credits, chapters and counters come among the links.
    """
    has_begun, links = False, 0
    for whole, own in lines:
        prose = own.removesuffix(_lead_in(own)).strip()
        if _is_prose(prose) and not _is_chapter(prose):
            has_begun = has_begun or _is_on(topic, prose)
            if has_begun or links < 2:
                yield prose
        if own != whole and _has_address(whole):
            if has_begun:
                return
            links += 1


def _own_sentences(line: str, topic: set[str], repeats: Repeats) -> str:
    line = _HASHTAGS.sub("", line) if "#" in line else line
    every = repeats.by_line.get(line) or list(sentences(line))
    unadvertised = [each for each in every if not _is_advert(each, topic)]
    repeated = [each for each in unadvertised if repeats.is_repeated(each)]
    if len(unadvertised) == len(every) and not repeated:
        return line
    if not _is_on(topic, " ".join(unadvertised)):
        # What an advert's line says besides is its pitch.
        kept = [each for each in unadvertised if each not in repeated]
        return " ".join(kept) if len(unadvertised) == len(every) else ""
    return " ".join(each for each in unadvertised if not repeats.is_standing(each))


def _lead_in(line: str) -> str:
    """The last sentence, if it only announces a link on the next line."""
    return [*sentences(line)][-1] if line.endswith(":") else ""


def _is_chapter(line: str) -> bool:
    return bool(_CHAPTER.match(line))


def _is_prose(line: str) -> bool:
    return bool(_SENTENCE_END.search(line)) or len(line) >= _SHORTEST_PROSE


def _is_link(line: Line) -> bool:
    """Whether it is a link with at most a label, such as "posted by" before a user's name."""
    is_linked = line.unlinked != line.text
    is_short = line.text.count(" ") < _LONGEST_LINK and len(line.unlinked) <= _LONGEST_LABEL
    return is_linked and is_short and not _SENTENCE_END.search(line.text)


def _is_advert(sentence: str, topic: set[str]) -> bool:
    """Whether it is a sponsor's or a legal notice, or is there for the sake of an address."""
    if _is_notice(sentence):
        return True
    if not _has_address(sentence):
        return False
    *before, after = _ADDRESS.split(sentence)
    rest = " ".join([*before, after])
    is_aside = _is_prose(after) and len(rest) >= _SHORTEST_PROSE and _is_on(topic, rest)
    return not is_aside


def _is_notice(sentence: str) -> bool:
    # Looking for the hints first saves most of the time that the pattern would take.
    return bool(_NOTICE_HINT.search(sentence.lower()) and _NOTICE.search(sentence))


def _has_address(text: str) -> bool:
    return ("/" in text or "www." in text) and bool(_ADDRESS.search(text))


def _is_on(topic: set[str], text: str) -> bool:
    return not topic.isdisjoint(_words(text))


def _words(text: str) -> set[str]:
    """Rough stems. The engine's would load NumPy into every process that parses feeds."""
    found = (pair or word for pair, word in _WORD.findall(text.casefold()))
    return {
        word.removesuffix("s")[:5]
        for word in found
        if word not in STOP_WORDS and word not in FORMAT_WORDS
    }
