"""URLs: making them absolute, removing tracking parameters, and redacting secrets."""

import re
from itertools import pairwise
from urllib.parse import unquote, urljoin, urlsplit

from mynews.limits import LINK_CHARACTERS
from mynews.sources.strings import printable

_WEB = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)
# The second alternative matches a password with an unescaped / or #, unless it could be a port.
_CREDENTIALS = re.compile(r"^(\s*\w+://)?(?:[^/?#]*|[^/?#@:\[]*:(?!\d*(?:[/?#]|$))[^@]*)@")
_TRACKING = re.compile(
    r"utm_\w+|at_(?:medium|campaign|custom\d|link_\w+|bbc_team|format|ptr_\w+)"
    r"|ns_(?:mchannel|campaign|source|linkname|fee)|(?:pk|mtm)_(?:campaign|kwd|source|medium)"
    r"|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|mc_cid|mc_eid|mkt_tok"
    r"|_hsenc|_hsmi|xtor|wt_mc|wt\.mc_id|ito|ocid|cmpid|ncid|smid|smtyp"
    r"|(?:ref|src|source|from|partner|emc|mod)(?==rss)",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r".*(?:token|secret|passw|signature|credential|session|private|api_?key|access_?key).*"
    r"|(?:.*[_-])?(?:key|auth|sig|pass|pwd?|code|hash|jwt)",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[A-Za-z0-9]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_SECRET_FOLDERS = ("private", "secret", "token", "key", "auth")
_PUBLIC_IDS = ("channel_id", "playlist_id")  # YouTube's, which look like tokens
_HIDDEN = "***"


def web_link(link: str, base: str = "") -> str:
    """The link as an absolute http(s) address, or "" if it is anything else.

    >>> web_link("../b", "https://example.org/a/feed"), web_link("javascript:go()")
    ('https://example.org/b', '')
    """
    link = printable(link).strip()
    if not link or len(link) > LINK_CHARACTERS:
        return ""
    if not link.isprintable():
        link = re.sub(r"\s*[\t\r\n]\s*", "", link)
    if not _WEB.match(link):
        try:
            link = urljoin(base or "https:", link)
        except ValueError:
            return ""
    return link if _WEB.match(link) else ""


def clean_link(url: str) -> str:
    """The link without known tracking parameters. Every other byte stays as it is.

    >>> clean_link("https://example.org/a?id=7%2f&utm_source=rss#top")
    'https://example.org/a?id=7%2f#top'
    """
    if "=" not in url:
        return url
    rest, mark, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    parameters = query.split("&")
    kept = [parameter for parameter in parameters if not _is_tracking(parameter)]
    if len(kept) < len(parameters):
        rest = f"{path}?{'&'.join(kept)}" if any(kept) else path
    return rest if _is_tracking(fragment) else rest + mark + fragment


def host_of(url: str) -> str:
    """The host name in lower case, without "www."."""
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def base_of(url: str) -> str:
    """An address to resolve links against, so that they inherit no password or token."""
    return _CREDENTIALS.sub(r"\1", url).partition("#")[0].partition("?")[0]


def is_private(feed_url: str) -> bool:
    """Whether the address holds credentials, or something that looks like a token."""
    return redact(feed_url) != feed_url


def redact(url: str) -> str:
    """The address with its secrets hidden, for messages and logs.

    >>> redact("https://ann:pw@example.org/feed?format=rss&token=abc")
    'https://***@example.org/feed?format=rss&token=***'
    """
    url = _CREDENTIALS.sub(rf"\1{_HIDDEN}@", url)
    rest, mark, query = url.partition("?")
    parts = rest.split("/")
    parts[3:] = [
        _HIDDEN if _has_token(part) or (part and before.lower() in _SECRET_FOLDERS) else part
        for before, part in pairwise(parts[2:])
    ]
    return "/".join(parts) + mark + "&".join(map(_redact_parameter, query.split("&")))


def _is_tracking(parameter: str) -> bool:
    name = _TRACKING.match(parameter)
    return name is not None and parameter[name.end() :].startswith("=")


def _redact_parameter(parameter: str) -> str:
    name, equals, value = parameter.partition("=")
    if not equals:
        return _HIDDEN if _has_token(name) else name
    secret = _SECRET_NAME.fullmatch(name[:100]) or (name not in _PUBLIC_IDS and _has_token(value))
    return f"{name}={_HIDDEN}" if secret and value else parameter


def _has_token(text: str) -> bool:
    """Whether the text has a long run with many digits or capitals, as a random token does."""
    text = unquote(text)
    words = _LONG_WORD.findall(text)
    # URL-safe Base64 contains - and _, as slugs do, but slugs are all in one case.
    if not text.islower():
        words += re.findall(r"[\w-]{20,}", text, re.ASCII)
    return any(len(re.findall(r"\d|[a-z][A-Z]", word)) >= max(3, len(word) / 6) for word in words)
