"""The address to request, and whether a redirect's target may have the feed's credentials."""

from string import punctuation
from urllib.parse import quote, urlsplit

from yarl import URL

from mynews.sources.fetch.errors import FetchError

_SENT_AS_WRITTEN = "".join(sorted(set(punctuation) - set('"<>')))


def web_url(address: str, base: URL | None = None) -> URL:
    """The address with its path and query as written, since a signature may cover their bytes.

    Only characters that a request cannot hold are escaped.

    >>> str(web_url("https://Café.example/a%2fb%7E/é?to=%2F+ %3a#top"))
    'https://xn--caf-dma.example/a%2fb%7E/%C3%A9?to=%2F+%20%3a'
    """
    try:
        parts = urlsplit(address)
        url = URL.build(
            scheme=parts.scheme,
            authority=URL(address).raw_authority,
            path=_escaped(parts.path),
            query_string=_escaped(parts.query),
            encoded=True,
        )
        url = base.join(url) if base else url
        if url.scheme in ("http", "https") and url.host and url.port:
            return url
    except ValueError:
        pass
    subject = f"the address that {base.host} redirects to" if base else "the address"
    raise FetchError(f"{subject} is not a valid http(s) address")


def same_server(before: URL, after: URL) -> bool:
    """Whether a redirect keeps its scheme, host and port, or goes from http to https on its host.

    >>> same_server(URL("http://a.example"), URL("https://a.example"))
    True
    >>> same_server(URL("https://a.example"), URL("http://a.example"))
    False
    """
    upgraded = (before.scheme, after.scheme) == ("http", "https")
    unchanged = (before.scheme, before.port) == (after.scheme, after.port)
    return before.raw_host == after.raw_host and (upgraded or unchanged)


def _escaped(part: str) -> str:
    return quote(part, safe=_SENT_AS_WRITTEN, errors="surrogateescape")
