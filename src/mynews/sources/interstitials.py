"""Detects interstitials: paywalls, login forms, consent notices and bot checks.

A real article may be about cookies or subscriptions. An interstitial differs in that it is short,
and addresses the reader in stock phrases that are not in quotation marks.
"""

import re
from collections.abc import Sequence

LONGEST_INTERSTITIAL = 4_000
"""Characters. A longer text always counts as an article."""
_LONGEST_TEASER = 1_000
"""The most characters of an article that a paywall shows as a preview."""


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)


# Matches the start of a request, so that "Readers must subscribe to continue" does not count.
_REQUEST_START = r"(?:^|(?<=[.?!:] )|please |you (?:must|need to) (?:be )?)"
_TO_CONTINUE = r"[\w ,-]{0,40} to (?:continue|keep reading|unlock|(?:read|view|see) (?:on|th\w+))"
_LOG_IN = r"(?:(?:sign|log)(?:g?ed)?[ -]?in|register|create an? (?:free )?account)"
_TO_READ = r"to (?:continue|keep) reading[\w ]{0,20}, (?:please )?"

_PAYWALL_OR_LOGIN = {
    "a paywall": _any_of(
        rf"(?:{_REQUEST_START}(?:subscribe|become a \w+){_TO_CONTINUE}|{_TO_READ}subscribe)",
        r"this (?:\w+ ){1,2}is (?:\w+ ){0,2}(?:for|to) (?:our |pa\w+ )?(?:subscribers|members)",
        r"you(?:['’]ve| have) (?:reached|used|read) [\w ]{0,30}(?:free articles?|article limit)",
        r"réservée? aux abonnés|exklusiv für abonnenten|exclusivo para suscriptores",
    ),
    "a login form": _any_of(rf"{_REQUEST_START}{_LOG_IN}{_TO_CONTINUE}", _TO_READ + _LOG_IN),
}
_NOTICES = {
    "a cookie or consent notice": _any_of(
        r"(?:we|our (?:\w+ )?partners|this (?:web)?site) (?:also )?uses? (?:\w+ )?cookies",
        r"we and our (?:\w+ ){0,2}partners|we (?:value|care about|respect) your privacy",
        rf"{_REQUEST_START}accept (?:all |our )?cookies",
        r"wir (?:verwenden|nutzen) cookies|wir und unsere (?:\w+ )?partner",
        r"nous utilisons des cookies|nos partenaires utilis\w+|utilizamos cookies",
    ),
    "a check for robots": _any_of(
        r"(?:verify(?:ing)?|confirm|prove|sure) (?:that )?you(?: are|['’]re) (?:not )?(?:a )?"
        r"(?:human|robot|bot)",
        r"are you a (?:human|robot)|checking (?:your browser|if the site connection)",
        r"unusual (?:traffic|activity) from your|you have been blocked",
        rf"{_REQUEST_START}(?:enable|turn on) (?:javascript|js|cookies)",
    ),
    "a login form": _any_of(
        r"forgot(?:ten)? (?:your )?password", rf"{_REQUEST_START}{_LOG_IN} to your"
    ),
}
_READER_OR_SITE = _any_of("we|our|your?", r"wir|unsere?|ihre?n?", "nous|nos|vous|votre|vos")
_SMALL_PRINT = _any_of(
    "cookies?|consent|privacy|partners?|personali[sz]ed|settings|choices|browser|security|account",
    r"daten\w*|einwilligung|données|consentement",
)
_QUOTATION = re.compile(r"""["“„«‘][^"“„«‘]{0,300}?["”“»’](?!\w)|(?<!\w)'[^']{0,300}'(?!\w)""")


def find_interstitial(article: Sequence[str], page: Sequence[str]) -> str:
    """The kind of interstitial, such as "a paywall", or "" if the page is not one.

    Both arguments are paragraphs: those that were extracted, and all that the page shows.
    """
    length = sum(map(len, article))
    # If nothing was extracted, check all the visible text.
    text = [_unquoted(paragraph) for paragraph in article or page]
    # Search the whole page, since extraction tends to keep a teaser and drop the request below it.
    if length <= _LONGEST_TEASER:
        for kind, phrases in _PAYWALL_OR_LOGIN.items():
            if any(phrases.search(_unquoted(paragraph)) for paragraph in page):
                return kind
    for kind, phrases in _NOTICES.items():
        notice = [each for each in text if phrases.search(each) or _is_small_print(each)]
        if any(map(phrases.search, notice)) and 2 * sum(map(len, notice)) > length:
            return kind
    return ""


def _is_small_print(paragraph: str) -> bool:
    return bool(_READER_OR_SITE.search(paragraph) and _SMALL_PRINT.search(paragraph))


def _unquoted(paragraph: str) -> str:
    return _QUOTATION.sub("…", paragraph)
