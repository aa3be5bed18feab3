"""A reader's folders. A folder is a path such as ``News/Local``, and lasts while it has a feed."""

from mynews import limits
from mynews.domain.selections import Selection
from mynews.errors import LimitError
from mynews.service.install import Install
from mynews.sources.strings import one_line
from mynews.store import subscriptions


def path(typed: str) -> str:
    """
    >>> path(" News / Local/ "), path("/")
    ('News/Local', '')
    """
    if len(typed) > limits.NAME_CHARACTERS:
        raise LimitError(f"A folder's name has at most {limits.NAME_CHARACTERS} characters.")
    return "/".join(filter(None, (one_line(name) for name in typed.split("/"))))


def rename(install: Install, user: str, old: str, new: str, *, subfolders: bool = True) -> None:
    """Move a folder's feeds to another, which may exist already, or with "" out of it."""
    chosen = Selection(folder=old, subfolders=subfolders)
    with install.database.write() as db:
        for feed, folder in subscriptions.folders(db, user).items():
            if old and chosen.holds(feed, folder):
                subscriptions.change(db, user, feed, folder=path(new + folder.removeprefix(old)))
