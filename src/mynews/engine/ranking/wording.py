"""Headlines and categories as they stand inside a sentence."""

from functools import lru_cache

from mynews.engine.interests.tree.outline import category_name

QUOTE_LENGTH = 50

heading = lru_cache(maxsize=1024)(category_name)


def quoted(text: str) -> str:
    """In quotation marks, and short enough for a phone.

    >>> quoted("Dockers walk out")
    '“Dockers walk out”'
    >>> quoted("Dockers walk out at the country's largest port, as talks over pay collapse")
    "“Dockers walk out at the country's largest port…”"
    """
    if len(text) > QUOTE_LENGTH:
        text = text[:QUOTE_LENGTH].rsplit(" ", 1)[0].rstrip(",:;.–—- ") + "…"
    return f"“{text}”"


def topic(category: str) -> str:
    """The last part of a category's path.

    >>> topic("sport/motor-racing"), topic("technology/ai")
    ('motor racing', 'AI')
    """
    name = heading(category)
    return name if name.isupper() else name[0].lower() + name[1:]
