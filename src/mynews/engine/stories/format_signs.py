"""The wording by which publishers mark a format, in titles, leads, links and tags."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from mynews.domain.formats import Format

_SPACE_FOR_PUNCTUATION = bytes(byte if chr(byte).isalnum() else ord(" ") for byte in range(256))
_compiled = cache(re.compile)


def _ascii_words(text: str) -> list[bytes]:
    """Runs of ASCII letters and digits. This is several times faster than a regular expression."""
    return text.encode("ascii", "replace").translate(_SPACE_FOR_PUNCTUATION).split()


class Signs:
    """Patterns for each format. For speed, each is tried only on texts with one of its keywords."""

    def __init__(self, patterns: Mapping[Format, Mapping[str, str]]) -> None:
        self._by_keyword = defaultdict[bytes, list[tuple[Format, str]]](list)
        for format, by_keywords in patterns.items():
            for keywords, pattern in by_keywords.items():
                for keyword in keywords.split():
                    expanded = pattern.replace("@", rf"\b{keyword}\b")
                    self._by_keyword[_ascii_words(keyword)[0]].append((format, expanded))

    def formats(self, text: str) -> Iterator[Format]:
        """Those whose signs are in a lower-case text."""
        for keyword in self._by_keyword.keys() & _ascii_words(text):
            for format, pattern in self._by_keyword[keyword]:
                if _compiled(pattern).search(text):
                    yield format


# In a pattern, @ stands for the keyword. A title's parts are divided as in "Live: vote | Courier".
_START = r"(?:^|[:|•\[(] ?| [-–—] )"
_END = r"(?:$|:| ?[|•\])]| [-–—] )"
_ALONE = f"{_START}@{_END}"
_MARKED = r"^@(?::| [-–—|] )|[\[(]@[\])]|[-–—|] @$"

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = (
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_WEEKDAY = f"(?:{_WEEKDAYS.replace(' ', '|')})"
_MONTH = rf"(?:{_MONTHS.replace(' ', '|')})\b\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_PERIOD = rf"(?:morning|midday|afternoon|evening|nightly|daily|weekly|weekend|monthly|{_WEEKDAY})"
_PRICE = r"[$£€]\d{1,4}(?:\.\d\d)?(?![,.]?\d| ?(?:[kmb]n?|[mb]illion|trillion)\b)"
_SALE = r"(?:black friday|cyber monday|cyber week|prime day|boxing day|labor day|memorial day)"

MONTHS = frozenset(_MONTHS.split())
DATE = (
    rf"\b(?:{_WEEKDAY},? )?(?:(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? \d{{4}})?"
    r"|\d\d?/\d\d?/\d\d(?:\d\d)?|\d\d?[.-]\d\d?[.-]\d{4}|\d{4}-\d\d-\d\d|[01]\d/[0-3]\d)"
)

TITLES = Signs(
    {
        Format.LIVE: {
            "live": r"^(?:\W*|follow )@(?: now)?(?::| [-–—|] )|^(?:watch|listen) @"
            r"|[-–—|:] (?:\w+ )?@!?$|[\[(]@[\])]|@ (?:[\w-]+ ){0,2}updates\b|\b(?:updates|news) @"
            rf"|@ (?:blog|coverage|scores?|results|tracker|commentary|text|thread){_END}"
            r"|^@ (?:blog|coverage|stream)|\bvs?\.? .{2,40} @(?: stream| score|:| [-–—] |$)",
            "liveblog liveticker newsblog direktebloggen": "@",
            "happened": rf"{_START}as it @",
            "updates": rf"{_START}(?:latest|rolling) @{_END}",
            "direct directo vivo diretta": rf"{_START}(?:en|ao|in) @(?:{_END}|\. )|^direct\. ",
        },
        Format.PUZZLE: {
            "crossword crosswords sudoku wordle kakuro acrostic": rf"^(?:\S+ ){{0,3}}@{_END}"
            rf"|@,? (?:no\b|#|\d|for |answers?|hints?|clues?|today|puzzle|{_WEEKDAY})|today's @",
            "horoscope horoscopes horoskop horóscopo oroscopo kreuzworträtsel": "@",
            "quiz trivia": rf"@(?:{_END}|[,?]| of the| for | questions| \d| #)|\b(?:our|this) @",
            "puzzle puzzles teaser brainteaser riddle": rf"^@:|{_PERIOD} @|brain ?teaser",
            "answers answer": r"\b(?:hints?|clues?),? (?:and |& )?@|@ (?:and hints|for today)",
            "lotto lottery powerball euromillions": r"@ (?:\w+ )?(?:results|numbers)",
            "numbers": r"\bwinning (?:\w+ )?@",
            "can": r"@ you (?:spot|solve|guess|name)\b",
            "knowledge": r"\btest your (?:\w+ )?@",
            "tips picks predictions": r"\b(?:betting|racing|race-by-race|odds),? (?:\w+ ){0,2}@",
            "bets": "best @",
        },
        Format.DEAL: {
            "sponsored sponsor advertorial advertisement promoted giveaway anzeige": _MARKED,
            "ad": r"\[@\]|#@",
            "content post feature": r"\b(?:partner|sponsored|paid|branded) @(?::|[\])]| from| by)",
            "deals": r"\b(?:best|top|today's|daily|favou?rite|early) (?:\S+ ){0,5}"
            r"(?<!trade )(?<!transfer )@(?! with)"
            r"|^@:|@ (?:of the (?:day|week)|you can|under|to shop|roundup)",
            "deal": r"^@:|@ (?:of the day|alert)",
            "friday monday week day": rf"{_SALE}.{{0,40}}\b(?:deals?|discounts?|bargains|offers)\b"
            rf"|\b(?:deals?|off|sale)\b.{{0,40}}{_SALE}|{_SALE} sale\b",
            "code codes": r"\b(?:promo|promotion|coupon|discount|voucher|bonus) @",
            "coupons": r"@ (?:for|and|&|\d)|\d% off",
            "off": rf"(?:\d%|{_PRICE}) @(?! (?:its|their|the) (?:peak|high|record))",
            "save": rf"(?:{_START}|and )@ (?:up to |over |nearly )?(?:{_PRICE}|\d+%|big on)",
            "sale": rf"\bon @ (?:for (?:just |only |under )?{_PRICE}|at amazon|right now)|flash @",
            "price": r"\b(?:lowest|best)(?:-ever| ever)? @ (?:ever|yet|of the year|we've)"
            r"|(?:record|all-time)[- ]low @|\bhalf[- ]@ (?:at|in|for|today)",
            "just only": rf"\b(?:is|are|now|down to|drops to) @ {_PRICE}",
            "gift gifts": r"@ (?:guide|ideas)|\bbest (?:\S+ ){0,3}gifts\b",
            "chance": r"\blast @ to (?:save|buy|register|subscribe)",
            "webinar": _MARKED,
            "buy": r"\bbest .{3,50}(?:you can|to) @",
        },
        Format.ROUNDUP: {
            "briefing brief bulletin digest recap wrap rundown update headlines news edition": (
                rf"{_START}(?:the |your )?(?:\S+ )?{_PERIOD} @(?:{_END}|,| for | \d| #)"
            ),
            "briefing": r"^(?!.*(?:press|house|media|covid-19))(?:\S+ ){1,2}@:|\byour \w+ @",
            "roundup": rf"^(?:\S+ ){{0,3}}@(?:{_END}|,| for| \d| #)|(?:news|{_PERIOD}) @",
            "round": r"@-up(?::|$)",
            "newsletter digest lookahead": rf"^(?:\S+ ){{0,3}}@(?:{_END}| #?\d)",
            "weekly daily monthly": rf"^@:|@ (?:issue |no\.? |#)\d|^(?:\S+ ){{1,3}}@ \d+{_END}",
            "week": rf"{_START}(?:this|the|last) @ in \w|@ in review|@ ahead{_END}|\bof the @{_END}"
            r"|\bwhat to (?:watch|stream|read|do) this @",
            "day": rf"{_START}(?:on )?this @(?: in \w+|,|{_END})",
            "today": rf"{_START}@ in history|what happened @|need to know @",
            "happened": rf"{_START}what @ (?:in .{{3,30}} )?on {DATE}$",
            "issue no": r"^(?:\S+ ){1,4}@\.? #?\d[\d,]{2,}$",
            "stories headlines": rf"{_START}(?:today's )?top @|\w @ you (?:need|may have missed)",
            "things": r"@ (?:you need )?to know (?:today|this|before the|for \w+day|on \w+day)",
            "more": r";.*\band @$",
            "show broadcast": rf"{_START}full @{_END}",
            "episode": rf"full @,? {DATE}",
            "thread": rf"(?:{_PERIOD}|open|discussion|questions?|hiring) (?:\S+ ){{0,4}}@"
            rf"(?:{_END}|,| for | \(| #?\d)",
            "discussion": rf"{_PERIOD} (?:\w+ )?@(?:{_END}|,| for )",
            "you everyone": r"^what(?: are|'s| is) @ (?:working on|doing|reading|playing) this",
            "brief glance": rf"\b(?:news in|at a) @{_END}",
            _WEEKDAYS: r"^(?:\S+ ){0,2}(?:updates|links|notes|headlines|news) for @$",
            "megathread linkfest": "@",
            "hiring": r"\bwho(?: is|'s) @",
            "links": rf"^(?:(?:assorted|{_PERIOD}) )+@|^@(?::| for| \d)",
            "letters letter": r"^letters(?::|$)|\| letters?$|@ to the editor",
            "corrections": rf"^@(?:{_END}| and clarifications)",
            "papers": r"^(?:the|\w+'s) @:|what the @ say",
            "newspaper": "^@ headlines",
            "tv": rf"what's on @|^@ (?:tonight|guide|listings){_END}",
            "watch": rf"{_START}how to @ ",
        },
        Format.CLIP: {
            "shorts short meme memes reels": rf"#@|{_START}(?:\w+ )?shorts$|\[@\]",
            "pictures photos images pics": rf"{_MARKED}|\bin @{_END}|@ of the (?:day|week|year)"
            r"|\b(?:best|top|red carpet|amazing|stunning|breathtaking|incredible) (?:\w+ )?@",
            "photo picture image comic": r"@ of the (?:day|week)|[\[(]@[\])]|^@:",
            "gallery slideshow": rf"{_MARKED}|photo @",
            "cartoon cartoons": rf"{_ALONE}|\b(?:of|today's|daily|editorial|political) @",
            "watch": r"^@:",
            "highlights": rf"{_ALONE}|\b(?:match|game|extended) @|\bvs?\.? .* @",
            "video": r"\b(?:hilarious|adorable) @",
            "camera": r"\bcaught on @",
            "trailer teaser": rf"(?:official|season \d+) @{_END}|{_ALONE}",
        },
    }
)

LEADS = Signs(
    {
        Format.LIVE: {
            "follow": r"@ (?:\w+ ){0,3}(?:live|the latest|along for)\b",
            "live": r"\b(?:our|this) @ (?:blog|coverage)|^@ (?:updates|coverage)|rolling coverage",
        },
        Format.PUZZLE: {"knowledge": r"\btest your (?:\w+ )?@", "quiz": r"\b(?:our|today's) @"},
        Format.DEAL: {
            "sponsored advertorial": r"^\W*@|\bthis (?:article|post) (?:is|was) @|is a @ post",
            "commission": r"\bmay (?:earn|receive) (?:an? )?(?:\w+ )?@",
        },
        Format.ROUNDUP: {
            "know": r"(?:things|stories|what else) you need to @ .{0,45}"
            rf"(?:today|this {_PERIOD})|(?:news|headlines).{{0,30}} you need to @",
            "recap roundup digest selection briefing newsletter rundown column": (
                rf"\b(?:your|our|this|a) {_PERIOD} (?:\w+ )?@"
            ),
            "welcome": r"^(?:\w+,? (?:and )?)?@ back to|^@ to .{0,40}(?:newsletter|weekly|edition)",
            "morning": r"^good @\W.{0,30}\b(?:here|today|welcome)|this is your @",
            "pages": r"\bthe (?:\w+'s )?front @",
            "program programme show": r"\b(?:daily|nightly) news @|^(?:today|tonight) on the @",
        },
        Format.CLIP: {
            "gallery": r"^(?:a )?@ of",
            "photos pictures images": r"^(?:a selection of )?the (?:best|finest) (?:\w+ )?@",
        },
    }
)

_SECTIONS = {
    Format.LIVE: "live live-updates live-blog liveblog live-blogs liveticker en-direct",
    Format.PUZZLE: """crossword crosswords puzzle puzzles quiz quizzes horoscope horoscopes
        astrology sudoku lottery lotto""",
    Format.DEAL: """deals coupons vouchers discount-codes shopping sponsored sponsor sponsors
        sponsored-content sponsored-post partner-content paid-content paid-post paidpost
        advertorial brandstudio brand-studio branded-content promotions""",
    Format.ROUNDUP: "briefing briefings newsletter newsletters letters corrections roundup",
    Format.CLIP: """shorts reel reels clips gallery galleries photo-gallery photos pictures
        in-pictures in_pictures picture slideshow slideshows cartoon cartoons comic meme memes""",
}
SECTIONS = {name: format for format, names in _SECTIONS.items() for name in names.split()}
"""By the name of a folder in a link, or of a tag."""

SUBJECT_TAGS = frozenset(
    """
    live shopping lottery lotto astrology puzzle photos pictures picture comic cartoon
    cartoons corrections newsletters deals promotions sponsors meme memes gallery galleries
    """.split()  # noqa: SIM905
)
"""Those of the `SECTIONS` that, as tags, often name what an ordinary article is about."""
