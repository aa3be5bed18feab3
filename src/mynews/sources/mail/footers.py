"""Recognising what a mailing service adds to a letter: its footer, and the link to a web copy."""

import re
from collections.abc import Sequence

from mynews.sources.mail.layout import text_of
from mynews.sources.xml import Element

LONGEST_NOTICE = 400
LONGEST_FOOTER = 1200
SHORTEST_LETTER = 100
"""All three are in characters."""

_LEAVING = (
    r"unsubscribe|opt[ -]?out|désabonne|désinscri|abmelden|abbestellen|darse de baja|afmelden"
    r"|uitschrijven|disiscriviti|descadastr|отписаться|退订|配信停止"
    r"|(?:manage|update|change|e-?mail) (?:your |my )?(?:e-?mail )?"
    r"(?:preferences|subscription|profile)"
)
_MANAGING_LABEL = re.compile(rf"\W*(?:\S+ ){{0,3}}?(?:{_LEAVING})\S*(?: \S+){{0,4}}", re.IGNORECASE)
_MANAGING_ADDRESS = re.compile(
    r"[/=_.](?:unsub(?:scribe)?|opt[-_]?out|disable_email|(?:e-?mail|manage|update)[-_]?preferences)"
    r"(?:[/?&#=.]|$)|list-manage\.com/(?:profile|about|vcard)",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(
    r"you(?:['’]re| are| have)? (?:receiv(?:ed?|ing)|got|getting) this (?:\S+ ){0,2}because"
    r"|this (?:e-?mail|message|newsletter) was sent (?:to|by)|\bto unsubscribe\b.*(?:http|reply|@)"
    r"|^\W*unsubscribe\b",
    re.IGNORECASE,
)
_SMALL_PRINT = re.compile(r"^\W*(?:©|copyright\b)|all rights reserved|mailing address", re.I)
_WEB_COPY = re.compile(
    r"\W*(?:(?:click here to|please) )?(?:view|read|open|see)"
    r"(?: (?:this|it|the|our|your|an?|as|in|on|e-?mail|message|newsletter|issue|post|web)){0,6}"
    r" (?:browser|online|web|web ?page|(?:web|online) version|app)\W*",
    re.IGNORECASE,
)
_DISPLAY_TROUBLE = re.compile(
    r"\W*(?:having )?(?:trouble|problems?) (?:viewing|reading|seeing) this (?:e-?mail|message)"
    r"|\W*(?:is this )?e-?mail not displaying",
    re.IGNORECASE,
)


def manages_subscription(href: str, label: str) -> bool:
    """Whether a link acts on the recipient's subscription, for whoever follows it."""
    return bool(_MANAGING_ADDRESS.search(href) or _MANAGING_LABEL.fullmatch(label))


def is_web_copy(text: str) -> bool:
    """Whether a link or a line offers the web copy. That is personal, since it has the footer."""
    return bool(_WEB_COPY.fullmatch(text) or _DISPLAY_TROUBLE.match(text))


def without_footer(blocks: Sequence[Element], personal: set[Element]) -> list[Element]:
    """The letter alone. `personal` are the links that manage the subscription."""
    texts = list(map(text_of, blocks))
    notices = [
        len(text) <= LONGEST_NOTICE
        and (not personal.isdisjoint(block.iter()) or bool(_EXPLANATION.search(text)))
        for block, text in zip(blocks, texts, strict=True)
    ]
    end, after, before = len(blocks), 0, sum(map(len, texts))
    for index in reversed(range(len(blocks))):
        length = len(texts[index])
        after, before = after + length, before - length
        is_content = length > LONGEST_NOTICE or str(blocks[index].tag) in ("h1", "h2", "h3")
        if is_content or after > LONGEST_FOOTER:
            break
        # A short letter may have its notice at the top.
        if notices[index] and before >= min(after - length, SHORTEST_LETTER):
            end = index
    while end > 1 and len(texts[end - 1]) <= LONGEST_NOTICE and _SMALL_PRINT.search(texts[end - 1]):
        end -= 1
    return [block for block, notice in zip(blocks[:end], notices, strict=False) if not notice]
