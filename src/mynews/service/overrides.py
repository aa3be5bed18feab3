"""Editors pin, boost, hide and expire public articles."""

from collections.abc import Sequence

from mynews import limits
from mynews.domain.overrides import PROMOTIONS, Override, OverrideAction
from mynews.domain.times import now
from mynews.errors import LimitError, NotFoundError
from mynews.service.install import Install
from mynews.store import articles, overrides


def add(install: Install, given: Sequence[Override]) -> None:
    """Store all or none. Each replaces its article's earlier override of the same action."""
    with install.database.write() as db:
        public = articles.public(db, {each.article for each in given})
        for each in given:
            if each.article not in public:
                raise NotFoundError(f"There is no posted or ingested article {each.article!r}.")
        overrides.put(db, given)
        promotes = any(each.action in PROMOTIONS for each in given)
        if promotes and len(overrides.promoted(db, now().timestamp())) > limits.PROMOTED:
            raise LimitError(
                f"At most {limits.PROMOTED:,} articles can be pinned or boosted at once."
            )


def withdraw(install: Install, article: str, action: OverrideAction) -> None:
    with install.database.write() as db:
        if not overrides.withdraw(db, article, [action]):
            raise NotFoundError(f"The article {article!r} has no '{action}' override.")


def every(
    install: Install, article: str | None = None, action: OverrideAction | None = None
) -> list[Override]:
    """The latest first, with those that have ended."""
    with install.database.read() as db:
        return [each for _, each in overrides.page(db, article, action, None, None)]


def page(
    install: Install,
    article: str | None,
    action: OverrideAction | None,
    before: int | None,
    limit: int,
) -> tuple[list[Override], int | None]:
    """A part of `every`, and the `before` that gives the next part if there is one."""
    with install.database.read() as db:
        found = overrides.page(db, article, action, before, limit + 1)
    return [each for _, each in found[:limit]], found[limit - 1][0] if found[limit:] else None
