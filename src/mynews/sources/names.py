"""Refusing a parameter or field that would otherwise be silently ignored."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from mynews.errors import InputError
from mynews.sources.strings import quoted


def refuse_unknown(given: Iterable[str], known: Collection[str], kind: str) -> None:
    """
    >>> refuse_unknown(["categories"], ["n", "category"], "parameter")
    Traceback (most recent call last):
    mynews.errors.InputError: 'categories' is not a parameter (did you mean 'category'?). \
Choose from n, category
    """
    for name in given:
        if name not in known:
            close = get_close_matches(name[:100], known, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close else ""
            choices = f"Choose from {', '.join(known)}" if known else "There are none"
            raise InputError(f"{quoted(name)} is not a {kind}{hint}. {choices}")
