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
from mynews.sources.files import file_errors, files_under, read_articles
from mynews.sources.strings import check_size, printable, storable

_ARTICLE_FILE = re.compile(r"\.(?:atom|[ct]sv|jsonl?|ndjson|rdf|rss|sgm|xml)")
_UNKNOWN_KIND = "not a kind of file that we read; save it as .txt, .md or .html"
_FRONT_MATTER = re.compile(r"\A---\s*\n((?:.*\n){0,100}?)---\s*\n")
_MARKDOWN_TITLE = re.compile(r"^title: *[\"']?(.*?)[\"']?$", re.MULTILINE)
_HTML_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.IGNORECASE)


@dataclass(slots=True)
class ReadResult:
    """The result of reading some files. A bad file is reported, and the others are still read."""

    articles: list[Article] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files in a folder whose type is not supported."""


def read_context(paths: Sequence[Path]) -> ReadResult:
    """Text, Markdown, HTML and article files. A document's id is its path within its folder."""
    result = ReadResult()
    for path in paths:
        for file in files_under([path]):
            suffix = file.suffix.lower()
            if suffix in _TEXT_OF:
                name = file.relative_to(path).as_posix() if file != path else file.name
                _collect(result, _document, file, storable(name))
            elif _ARTICLE_FILE.fullmatch(suffix):
                _collect(result, _articles, file)
            elif file == path:
                cause = _UNKNOWN_KIND if file.exists() else "No such file or directory"
                result.problems.append(InputError(f"{file}: {cause}"))
            else:
                result.skipped.append(file)
    if not result.articles:
        places = ", ".join(map(str, paths))
        empty = InputError(f"{places}: no text, Markdown, HTML or articles to make a context of")
        raise result.problems[0] if result.problems else empty
    return result


def document_text(name: str, data: bytes) -> str:
    """The plain text of an uploaded file. The extension of `name` decides its format."""
    with file_errors(Path(name)):
        check_size(len(data))
        if Path(name).suffix.lower() not in _TEXT_OF:
            raise InputError(_UNKNOWN_KIND)
        if not (text := _text(Path(name), data)):
            raise InputError("it holds no text")
    return text


def read_stream(paths: Sequence[Path]) -> ReadResult:
    """Saved feeds, article files and Reuters collections. Each id once, in its last version."""
    result = ReadResult()
    for path in paths:
        files = files_under([path])
        is_distribution = any(file.suffix == ".sgm" for file in files)
        for file in files:
            if is_distribution and file.suffix in (".txt", ".dtd"):
                result.skipped.append(file)
            else:
                _collect(result, _articles, file)
    result.articles = list({article.id: article for article in result.articles}.values())
    if result.problems and not result.articles:
        raise result.problems[0]
    return result


def _collect(result: ReadResult, read: Callable[..., list[Article]], *arguments: object) -> None:
    try:
        result.articles += read(*arguments)
    except InputError as error:
        result.problems.append(error)


def _articles(file: Path) -> list[Article]:
    return read_collection(file) if file.is_file() and is_newswire(file) else read_articles(file)


def _document(file: Path, name: str) -> list[Article]:
    with file_errors(file):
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
    """The title and text, without link addresses or other front matter, which are off topic."""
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
    # Prefer <main>, because a page's menus say nothing about its topic.
    main = html.partition("<main")[2].partition(">")[2].partition("</main>")[0]
    return f"{unescape(title[1]) if title else ''}\n\n{plain_text(main or html)}"


_TEXT_OF: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["", ".txt", ".text", ".rst", ".org", ".tex"], _plain),
    **dict.fromkeys([".md", ".markdown"], _markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _html),
}
