"""News collections labelled by topic: Reuters-21578 SGML, RCV1 XML, and JSON with `topics`.

An article's topics are its `tags`.
"""

import re
from dataclasses import replace
from datetime import UTC, datetime
from html import unescape
from pathlib import Path

from mynews.domain.articles import Article
from mynews.errors import InputError
from mynews.sources.files import file_errors, files_under
from mynews.sources.json_values import json_rows
from mynews.sources.records import article_from
from mynews.sources.sniffing import looks_like_json
from mynews.sources.strings import one_line, quoted, shorten, utf8

_HEAD_BYTES = 64 * 1024
_PROLOGUE = rb"(?:\xef\xbb\xbf)?(?:\s|<[?!][^>]*>)*+"
_SGML = re.compile(_PROLOGUE + rb"<REUTERS\s")
_NEWSML = re.compile(_PROLOGUE + rb"<newsitem\s")
_TOPICS_FIELD = re.compile(rb'"topics"\s*:', re.IGNORECASE)
_SGML_DATE = re.compile(r"\d+-[A-Za-z]{3}-\d{4} +\d\d:\d\d:\d\d")


def is_collection(path: Path) -> bool:
    """Whether this is a collection's file, or a folder that holds one."""
    return any(_is_labelled(file) for file in files_under([path]) if file.is_file())


def is_newswire(file: Path) -> bool:
    """Whether a file is in one of Reuters' two formats."""
    head = _head(file)
    return bool(_SGML.match(head) or _NEWSML.match(head))


def read_collection(path: Path) -> list[Article]:
    """The articles, without duplicates. Other files, such as a README or DTD, are skipped."""
    articles: dict[str, Article] = {}
    for file in filter(_is_labelled, files_under([path])):
        with file_errors(file):
            for article in _articles(file.read_bytes()):
                articles.setdefault(article.id, article)
    if not articles:
        raise InputError(
            f"{path}: no Reuters-21578 SGML, RCV1 XML, or JSON Lines of articles with topics"
        )
    return list(articles.values())


def _head(file: Path) -> bytes:
    with file_errors(file), file.open("rb") as stream:
        return stream.read(_HEAD_BYTES)


def _is_labelled(file: Path) -> bool:
    head = _head(file)
    return bool(_TOPICS_FIELD.search(head)) if looks_like_json(head) else is_newswire(file)


def _articles(data: bytes) -> list[Article]:
    if _NEWSML.match(data):
        return [_from_newsml(data)]
    if _SGML.match(data):
        from w3lib.encoding import html_to_unicode

        return _from_sgml(html_to_unicode(None, data)[1])
    return [_from_json(line, row) for line, row in json_rows(utf8(data))]


def _from_json(line: int, row: object) -> Article:
    try:
        if not isinstance(row, dict):
            raise InputError(f"expected a JSON object, not {quoted(row)}")
        fields = {name.strip().lower(): value for name, value in row.items()}
        topics = fields.get("topics") or []
        if not isinstance(topics, list):
            raise InputError(f"topics must be an array, not {quoted(topics)}")
        return replace(article_from(fields), tags=tuple(str(topic).strip() for topic in topics))
    except InputError as error:
        raise type(error)(f"line {line}: {error}") from None


def _from_sgml(text: str) -> list[Article]:
    """Parsed by hand: XML parsers reject its control characters, and the format is simple."""
    before, *stories = text.split("<REUTERS")
    line = before.count("\n") + 1
    articles = []
    for story in stories:
        number = re.match(r'[^>]*NEWID="(\d+)"', story)
        if not number or "</REUTERS>" not in story:
            raise InputError(f"line {line}: a story needs a NEWID and a closing </REUTERS>")
        line += story.count("\n")
        title, body = (one_line(unescape(_tag_content(tag, story))) for tag in ("TITLE", "BODY"))
        if not title and not body:  # TYPE="UNPROC": not split into title and body
            body = one_line(unescape(_tag_content("TEXT", story)))
        articles.append(
            Article(
                id=f"reuters-{number[1]:0>5}",
                title=title or shorten(body, 100),
                body=body,
                published=_sgml_time(_tag_content("DATE", story)),
                tags=tuple(re.findall("<D>([^<]*)</D>", _tag_content("TOPICS", story))),
            )
        )
    return articles


def _tag_content(tag: str, story: str) -> str:
    return story.partition(f"<{tag}")[2].partition(">")[2].partition(f"</{tag}>")[0]


def _sgml_time(text: str) -> datetime | None:
    """None for the collection's few corrupt dates."""
    found = _SGML_DATE.search(text)
    try:
        return datetime.strptime(found[0] if found else "", "%d-%b-%Y %H:%M:%S").replace(tzinfo=UTC)
    except ValueError:
        return None


def _from_newsml(data: bytes) -> Article:
    from mynews.sources.xml import parse_xml

    item = parse_xml(data)
    paragraphs = (one_line("".join(map(str, p.itertext()))) for p in item.iterfind("text/p"))
    record = {
        "id": item.get("itemid"),
        "title": one_line(item.findtext("headline") or item.findtext("title") or ""),
        "body": "\n\n".join(paragraphs),
        "published": item.get("date"),
    }
    codes = item.iterfind("metadata/codes[@class='bip:topics:1.0']/code[@code]")
    return replace(article_from(record), tags=tuple(code.attrib["code"] for code in codes))
