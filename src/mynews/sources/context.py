"""The two inputs of a filter: the documents that make a context, and the stream of articles."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path

from mynews.domain.articles import Article
from mynews.errors import InputError
from mynews.sources.collections import is_newswire, read_collection
from mynews.sources.files import files_under, naming, read_articles
from mynews.sources.strings import check_size, printable, storable, utf8

_ARTICLE_SUFFIXES = {".atom", ".csv", ".json", ".jsonl", ".ndjson", ".rdf", ".rss", ".sgm", ".tsv", ".xml"}  # fmt: skip
_FRONT_MATTER = re.compile(r"\A---\s*\n((?:.*\n){0,100}?)---\s*\n")
_MARKDOWN_TITLE = re.compile(r"^title: *[\"']?(.*)", re.MULTILINE)
_HTML_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.IGNORECASE)


@dataclass(slots=True)
class Reading:
    """What came of reading some files. One bad file among several stops nothing."""

    articles: list[Article] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files in a folder that are of no kind that we read."""


def read_context(paths: Iterable[Path]) -> Reading:
    """Text, Markdown, HTML and article files. A document's id is its path within its folder."""
    reading = Reading()
    for path in paths:
        for file in files_under([path]):
            suffix = file.suffix.lower()
            if suffix in _TEXT_OF:
                name = file.relative_to(path).as_posix() if file != path else file.name
                _attempt(reading, _document, file, storable(name))
            elif suffix in _ARTICLE_SUFFIXES:
                _attempt(reading, _articles, file)
            elif file == path:
                cause = "save it as .txt, .md or .html" if file.exists() else "no such file"
                reading.problems.append(InputError(f"{file}: cannot be read as context; {cause}"))
            else:
                reading.skipped.append(file)
    return _unless_empty(reading, "the context holds no documents")


def read_stream(paths: Iterable[Path]) -> Reading:
    """Saved feeds, article files and Reuters collections. Each id once, in its last version."""
    reading = Reading()
    for path in paths:
        files = files_under([path])
        is_distribution = any(file.suffix == ".sgm" for file in files)
        for file in files:
            if is_distribution and file.suffix in (".txt", ".dtd"):
                reading.skipped.append(file)
            else:
                _attempt(reading, _articles, file)
    reading.articles = list({article.id: article for article in reading.articles}.values())
    return _unless_empty(reading, None)


def _attempt(reading: Reading, read: Callable[..., list[Article]], *arguments: object) -> None:
    try:
        reading.articles += read(*arguments)
    except InputError as error:
        reading.problems.append(error)


def _unless_empty(reading: Reading, message: str | None) -> Reading:
    if not reading.articles and reading.problems:
        raise reading.problems[0]
    if not reading.articles and message:
        raise InputError(message)
    return reading


def _articles(file: Path) -> list[Article]:
    return read_collection(file) if file.is_file() and is_newswire(file) else read_articles(file)


def _document(file: Path, name: str) -> list[Article]:
    with naming(file):
        check_size(file.stat().st_size)
        text = printable(_TEXT_OF[file.suffix.lower()](file.read_bytes())).strip()
    return [Article(id=name, title="", body=text)] if text else []


def _plain(data: bytes) -> str:
    if b"\0" in data:
        raise InputError("not UTF-8 text; save the file as UTF-8")
    return "\n".join(utf8(data).splitlines())


def _markdown(data: bytes) -> str:
    """The words alone: a link's address and the names of settings are not what it is about."""
    from markdown_it import MarkdownIt

    from mynews.sources.markup import plain_text

    text = _plain(data) + "\n"
    front = _FRONT_MATTER.match(text)
    title = _MARKDOWN_TITLE.search(front[1]) if front else None
    html = MarkdownIt().render(text[front.end() if front else 0 :])
    return f"{title[1] if title else ''}\n\n{plain_text(html)}"


def _html(data: bytes) -> str:
    from mynews.sources.markup import plain_text
    from mynews.sources.xml.charsets import decode

    html = decode(data, "")
    title = _HTML_TITLE.search(html)
    # A saved page's menus are the same whatever it is about.
    main = html.partition("<main")[2].partition(">")[2].partition("</main>")[0]
    return f"{unescape(title[1]) if title else ''}\n\n{plain_text(main or html)}"


_TEXT_OF: dict[str, Callable[[bytes], str]] = {
    **dict.fromkeys(["", ".txt", ".text", ".rst", ".org", ".tex"], _plain),
    **dict.fromkeys([".md", ".markdown"], _markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _html),
}
