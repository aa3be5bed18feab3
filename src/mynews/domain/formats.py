"""The formats of items that are not ordinary articles, such as deals and live pages."""

from enum import StrEnum


class Format(StrEnum):
    """An ordinary article has none, and nor does a video or podcast episode on one subject."""

    DEAL = "deal"
    """Adverts, deals, coupons, press releases and sponsored posts."""
    PUZZLE = "puzzle"
    """Crosswords, quizzes, horoscopes and lottery results."""
    LIVE = "live"
    """Live pages, blogs and streams."""
    ROUNDUP = "roundup"
    """Briefings, digests, whole broadcasts, listings, recurring threads, letters, corrections."""
    CLIP = "clip"
    """Short clips, memes, cartoons and galleries."""

    @property
    def plural(self) -> str:
        """What readers are told that such items are.

        >>> Format.LIVE.plural
        'live pages'
        """
        return _PLURALS[self]


_PLURALS = {
    Format.DEAL: "deals and adverts",
    Format.PUZZLE: "puzzles and horoscopes",
    Format.LIVE: "live pages",
    Format.ROUNDUP: "roundups",
    Format.CLIP: "clips and pictures",
}
