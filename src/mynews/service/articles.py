"""Looking articles up."""

from collections.abc import Iterator, Sequence

from mynews.domain.articles import Article
from mynews.errors import NotFoundError
from mynews.service.install import Install
from mynews.store import articles


def article(install: Install, user: str | None, id: str) -> Article:
    require_visible(install, user, [id])
    with install.database.read() as db:
        return articles.find(db, [id])[id]


def every_article(install: Install) -> Iterator[Article]:
    """Everyone's articles, for the install's operator."""
    with install.database.read() as db:
        yield from articles.every(db)


def require_visible(install: Install, user: str | None, ids: Sequence[str]) -> None:
    """Raise the same error for an article that is hidden from the user as for a missing one."""
    with install.database.read() as db:
        visible = articles.visible(db, user, ids)
    for id in ids:
        if id not in visible:
            raise NotFoundError(f"There is no article {id!r}.")
