"""Category paths, such as ``sport/tennis``."""

from functools import lru_cache


def section_of(category: str) -> str:
    """The top level of a category."""
    return category.partition("/")[0]


def is_under(category: str, path: str) -> bool:
    """Whether a category is the one with this path, or lies beneath it.

    >>> is_under("sport/tennis", "sport"), is_under("sportswear", "sport")
    (True, False)
    """
    return not path or category == path or category.startswith(path + "/")


@lru_cache(4096)
def lineage(category: str) -> tuple[str, ...]:
    """The paths from the root down to this category.

    >>> lineage("sport/tennis")
    ('', 'sport', 'sport/tennis')
    """
    parts = [part for part in category.split("/") if part]
    return tuple("/".join(parts[:depth]) for depth in range(len(parts) + 1))


@lru_cache(1024)
def category_name(path: str) -> str:
    """A category as a heading.

    >>> category_name("sport/american-football"), category_name("technology/ai")
    ('American football', 'AI')
    """
    name = path.rpartition("/")[2].replace("-", " ").replace("_", " ") or "All interests"
    return name.upper() if len(name) <= 2 else name[0].upper() + name[1:]
