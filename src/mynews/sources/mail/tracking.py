"""Taking the tracking out of a newsletter's links and pictures, without requesting any of them."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import SplitResult, unquote, urlsplit

from mynews.sources.links import clean_link, web_link

MOST_WRAPPERS = 5
"""A mail filter may wrap the link of a sender, who has wrapped that of an advertiser."""

_REDIRECTOR_HOST = re.compile(
    r"(?:^|[.-])(?:clicks?|(?:safe)?links?|redirects?|trk|urldefense|e?mail|[celrt])\d*[.-]|track"
)
_REDIRECTOR_PATH = re.compile(
    r"/(?:clicks?|track(?:ing)?|redir(?:ect)?|out|away|url|C?L0|[clr])(?:\.\w+)?(?:/|$)", re.I
)
_PROOFPOINT = re.compile(r"^https://[^/]+/v3/__(https?://.+?)__;")
_BASE64 = re.compile(r"[\w-]{20,}", re.ASCII)
_ENCODED_LINK = re.compile(r'(?:^|")(https?://(?:[^"\\\s]|\\u0026)+)(?:$|")')
_PERSONAL_PARAMETER = re.compile(
    r"(?:\w*subscriber\w*|recipient\w*|_bhlid|_kx|vero_\w+|oly_\w+|__s|jwt_token)=",
    re.IGNORECASE,
)
_PERSONAL_AT = {"list-manage.com": ("e=",), "substack.com": ("r=", "j=", "token=")}
"""Short names, which mean something else on other sites."""
_BEACON = re.compile(
    r"(?:^|/)(?:o|open(?:ed|s)?|track(?:ing)?|trk|pixel|beacon|imp|spacer|blank|clear)(?:[/.]|$)",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif|svg)\b", re.IGNORECASE)


def direct_link(href: str, recipients: frozenset[str], label: str = "") -> str:
    """Where a link leads, if it or its label says so, without what identifies the recipient.

    >>> direct_link("https://click.example/?url=https%3A%2F%2Fa.example%2Fb&n=7", frozenset())
    'https://a.example/b'
    """
    link = web_link(href)
    try:
        for _ in range(MOST_WRAPPERS):
            parts = urlsplit(link)
            if not _is_redirector(parts):
                break
            spelled_out = [label] if re.fullmatch(r"https?://[^\s…]+(?<!\.\.\.)", label) else []
            if not (inner := next(filter(_is_link, [*_embedded(parts), *spelled_out]), "")):
                break
            link, label = web_link(inner), ""
        return impersonal(link, recipients)
    except ValueError:
        return ""


def is_beacon(source: str, described: bool, recipients: frozenset[str]) -> bool:
    """Whether a picture that states no tiny size is still there only to report the reading."""
    try:
        path = urlsplit(source).path
    except ValueError:
        return True
    if any(address in unquote(source).lower() for address in recipients):
        return True
    return not described and bool(_BEACON.search(path) or not _PICTURE.search(source))


def _is_redirector(parts: SplitResult) -> bool:
    return bool(
        _REDIRECTOR_HOST.search(parts.hostname or "") or _REDIRECTOR_PATH.search(parts.path)
    )


def _is_link(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _embedded(parts: SplitResult) -> Iterator[str]:
    """What may be the destination: each parameter and path segment, as it is and from Base64."""
    yield from _PROOFPOINT.findall(parts.geturl())
    values = [pair.partition("=")[2] for pair in parts.query.split("&")] + parts.path.split("/")
    yield from map(unquote, values)
    for run in _BASE64.findall(" ".join(values)):
        with suppress(ValueError):
            for link in _ENCODED_LINK.findall(urlsafe_b64decode(f"{run}==").decode()):
                yield link.replace("\\u0026", "&")


def impersonal(link: str, recipients: frozenset[str]) -> str:
    """The address without the parameters that track a campaign or name the recipient."""
    parts = urlsplit(clean_link(link))
    local = _PERSONAL_AT.get(".".join((parts.hostname or "").split(".")[-2:]), ())
    kept = [
        pair
        for pair in parts.query.split("&")
        if not (_PERSONAL_PARAMETER.match(pair) or pair.startswith(local))
        and unquote(pair.partition("=")[2]).lower() not in recipients
    ]
    return parts._replace(query="&".join(kept)).geturl()
