"""The two inputs of a filter: the documents that make a context, and the stream of articles."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path

from w3lib.encoding import html_to_unicode

from mynews.domain.articles import Article
from mynews.errors import InputError
from mynews.sources.collections import is_newswire, read_collection
from mynews.sources.files import files_under, naming, read_articles
from mynews.sources.strings import check_size, printable, storable

_ARTICLE_FILE = re.compile(r"\.(?:atom|[ct]sv|jsonl?|ndjson|rdf|rss|sgm|xml)")
_UNKNOWN_KIND = "not a kind of file that we read; save it as .txt, .md or .html"
_FRONT_MATTER = re.compile(r"\A---\s*\n((?:.*\n){0,100}?)---\s*\n")
_MARKDOWN_TITLE = re.compile(r"^title: *[\"']?(.*?)[\"']?$", re.MULTILINE)
_HTML_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.IGNORECASE)


@dataclass(slots=True)
class Reading:
    """What came of reading some files. One bad file among several stops nothing."""

    articles: list[Article] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files in a folder that are of no kind that we read."""


def read_context(paths: Sequence[Path]) -> Reading:
    """Text, Markdown, HTML and article files. A document's id is its path within its folder."""
    reading = Reading()
    for path in paths:
        for file in files_under([path]):
            suffix = file.suffix.lower()
            if suffix in _TEXT_OF:
                name = file.relative_to(path).as_posix() if file != path else file.name
                _attempt(reading, _document, file, storable(name))
            elif _ARTICLE_FILE.fullmatch(suffix):
                _attempt(reading, _articles, file)
            elif file == path:
                cause = _UNKNOWN_KIND if file.exists() else "No such file or directory"
                reading.problems.append(InputError(f"{file}: {cause}"))
            else:
                reading.skipped.append(file)
    if not reading.articles:
        places = ", ".join(map(str, paths))
        empty = InputError(f"{places}: no text, Markdown, HTML or articles to make a context of")
        raise reading.problems[0] if reading.problems else empty
    return reading


def document_text(name: str, data: bytes) -> str:
    """The words of one uploaded file, whose name tells its kind."""
    with naming(Path(name)):
        check_size(len(data))
        if Path(name).suffix.lower() not in _TEXT_OF:
            raise InputError(_UNKNOWN_KIND)
        if not (text := _text(Path(name), data)):
            raise InputError("it holds no text")
    return text


def read_stream(paths: Sequence[Path]) -> Reading:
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
    if reading.problems and not reading.articles:
        raise reading.problems[0]
    return reading


def _attempt(reading: Reading, read: Callable[..., list[Article]], *arguments: object) -> None:
    try:
        reading.articles += read(*arguments)
    except InputError as error:
        reading.problems.append(error)


def _articles(file: Path) -> list[Article]:
    return read_collection(file) if file.is_file() and is_newswire(file) else read_articles(file)


def _document(file: Path, name: str) -> list[Article]:
    with naming(file):
        check_size(file.stat().st_size)
        text = _text(file, file.read_bytes())
    return [Article(id=name, title="", body=text)] if text else []


def _text(file: Path, data: bytes) -> str:
    _, text = html_to_unicode(None, data)
    if "\0" in text:
        raise InputError("not text; save the file as UTF-8")
    return printable(_TEXT_OF[file.suffix.lower()](text)).strip()


def _plain(text: str) -> str:
    return "\n".join(text.splitlines())


def _markdown(source: str) -> str:
    """The words alone: a link's address and the names of settings are not what it is about."""
    from markdown_it import MarkdownIt

    from mynews.sources.markup import plain_text

    text = _plain(source) + "\n"
    front = _FRONT_MATTER.match(text)
    title = _MARKDOWN_TITLE.search(front[1]) if front else None
    html = MarkdownIt().render(text[front.end() if front else 0 :])
    return f"{title[1] if title else ''}\n\n{plain_text(html)}"


def _html(html: str) -> str:
    from mynews.sources.markup import plain_text

    title = _HTML_TITLE.search(html)
    # A saved page's menus are the same whatever it is about.
    main = html.partition("<main")[2].partition(">")[2].partition("</main>")[0]
    return f"{unescape(title[1]) if title else ''}\n\n{plain_text(main or html)}"


_TEXT_OF: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["", ".txt", ".text", ".rst", ".org", ".tex"], _plain),
    **dict.fromkeys([".md", ".markdown"], _markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _html),
}
