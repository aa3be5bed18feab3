"""What a caller may ask of a ranked list."""

from dataclasses import dataclass
from datetime import timedelta

from mynews.domain.conditions import Condition


@dataclass(frozen=True, slots=True)
class Query:
    size: int = 20
    ranker: str = "default"
    variety: bool = True
    """Fold stories and balance interests. Without it, the order is by relevance alone."""
    explore: int = 1
    """Slots in every twenty for stories that the model is least sure of. 0 turns it off."""
    repeats: bool = False
    """As in a publisher's list: a story may return, nothing is left out, and the list is full."""
    k_anonymous: bool = False
    """Count others' reads of an article only once five have read it. An account's lists do."""
    public: bool = False
    """Use and show nothing of the reader's feeds, imports or typed interests."""
    categories: tuple[str, ...] = ()
    """Only these categories and what lies beneath them."""
    sources: tuple[str, ...] = ()
    max_age: timedelta | None = None
    exclude: tuple[str, ...] = ()
    """With `variety`, the other reports of their stories are left out too."""
    where: tuple[Condition, ...] = ()
    """Conditions on `extra`. Those on one key are alternatives, and every key must be met."""
    where_not: tuple[Condition, ...] = ()
    promotions: bool = True
    """Whether editors' pins and boosts apply. What they hide or expire is always left out."""
    earlier: tuple[int, ...] = ()
    """The `page_key` of each item on the earlier pages."""

    @property
    def is_edition(self) -> bool:
        return self.variety and not self.repeats
