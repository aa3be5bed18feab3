"""A reader's folders. A folder is a path such as ``News/Local``, and exists while it has a feed."""

from collections.abc import Iterable

from mynews import limits
from mynews.domain.selections import Selection, folder_path
from mynews.errors import LimitError, NotFoundError
from mynews.service.install import Install
from mynews.sources.strings import one_line, quoted
from mynews.store import subscriptions
from mynews.store.subscriptions import Subscription


def path(typed: str) -> str:
    """
    >>> path(" News / Local/ "), path("/")
    ('News/Local', '')
    """
    if len(typed) > limits.NAME_CHARACTERS:
        raise LimitError(f"A folder's name has at most {limits.NAME_CHARACTERS} characters.")
    return "/".join(filter(None, (one_line(name) for name in typed.split("/"))))


def paths(typed: Iterable[str]) -> list[str]:
    """Normalised paths, without duplicates or blanks."""
    return list(dict.fromkeys(filter(None, map(path, typed))))


def tree(listed: Iterable[Subscription]) -> dict[str, list[Subscription]]:
    """The feeds in each folder, parents before children. Feeds in no folder come first, as ""."""
    members: dict[str, list[Subscription]] = {}
    for sub in sorted(listed, key=lambda sub: sub.title.casefold()):
        for folder in sub.folders or [""]:
            for parent in folder_path(folder):
                members.setdefault(parent, [])
            members[folder].append(sub)
    order = sorted(members, key=lambda folder: [(n.casefold(), n) for n in folder.split("/")])
    return {folder: members[folder] for folder in order}


def rename(install: Install, user: str, old: str, new: str, *, subfolders: bool = True) -> None:
    """Move a folder's feeds to `new`, which may exist already. With "", remove the folder."""
    chosen, new = Selection(folder=old, subfolders=subfolders), path(new)
    with install.database.write() as db:
        inside = [sub for sub in subscriptions.of(db, user) if chosen.holds(0, sub.folders)]
        if not inside:
            raise NotFoundError(f"There is no folder {quoted(old)}.")
        for sub in inside:
            moved = (new + f[len(old) :] if chosen.holds(0, [f]) else f for f in sub.folders)
            subscriptions.change(db, sub.id, folders=paths(moved))
