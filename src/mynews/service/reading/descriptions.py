"""Interests that a reader describes by a sentence or by documents, stored as private articles."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from mynews import limits
from mynews.domain.articles import Article
from mynews.domain.events import Action, ActionType
from mynews.engine.text.tokens import LEAD_CHARACTERS, words
from mynews.errors import InputError, LimitError
from mynews.service import feedback
from mynews.service.install import Install
from mynews.sources.context import document_text
from mynews.sources.strings import one_line, shorten
from mynews.store import articles, origins

LONGEST_NAME = 80
MOST_DOCUMENTS = 50
KEYWORDS = 50


def describe(install: Install, user: str, sentence: str, at: datetime) -> None:
    """Add a lasting interest, in the reader's own words."""
    _describe(install, user, sentence, [one_line(sentence)], at)


def describe_each(install: Install, user: str, lines: str, at: datetime) -> None:
    """Add an interest for each line that has words."""
    sentences = [line for line in lines.splitlines() if any(map(str.isalnum, line))]
    if len(sentences) > MOST_DOCUMENTS:
        raise LimitError(f"At most {MOST_DOCUMENTS} interests can be added at once.")
    for sentence in sentences:
        describe(install, user, sentence, at)


def describe_by_documents(
    install: Install, user: str, name: str, files: Sequence[tuple[str, bytes]], at: datetime
) -> None:
    """Add a lasting interest from text, Markdown or HTML files, each given by name and content."""
    if len(files) > MOST_DOCUMENTS:
        raise LimitError(f"An interest is described by at most {MOST_DOCUMENTS} documents at once.")
    if not files:
        raise InputError("Choose at least one document.")
    texts = [document_text(file, data) for file, data in files]
    _describe(install, user, name.strip() or files[0][0], texts, at)


def _describe(install: Install, user: str, name: str, texts: list[str], at: datetime) -> None:
    name = shorten(one_line(name), LONGEST_NAME)
    if not any(map(str.isalnum, name)):
        raise InputError("Describe the interest in a few words.")
    if max(map(len, texts)) > limits.ARTICLE_CHARACTERS:
        raise LimitError(f"A document has at most {limits.ARTICLE_CHARACTERS:,} characters.")
    private = [_article(user, name, text) for text in texts]
    with install.database.write() as db:
        articles.put(db, private, at.timestamp(), origins.of_user(user), public=False)
    install.analysis.analyse([text.id for text in private])
    feedback.act(
        install, [Action(user, ActionType.DESCRIBE, text.id, at, name) for text in private]
    )


def _article(user: str, interest: str, text: str) -> Article:
    first, _, rest = text.partition("\n")
    title = shorten(first, limits.NAME_CHARACTERS)
    id = articles.description_id(user, interest, text)
    body = rest.strip() if title == first else text
    # Only an article's lead is analysed, so a long document's commonest words become its summary.
    commonest = Counter(words(body) if len(body) > LEAD_CHARACTERS else ()).most_common(KEYWORDS)
    return Article(id, title, " ".join(word for word, _ in commonest), body, source=interest)
