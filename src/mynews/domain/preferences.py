"""What a reader has chosen about their editions and pages."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Preferences:
    ranker: str = "default"
    paper: bool = False
    size: int = 20
    size_raised: float = 0.0
    """When `size` last grew. An edition from before then may be short for that reason alone."""
    explore: int = 1
    """Stories in every twenty that are there to find new interests."""
    times: tuple[str, ...] = ("07:00",)
    """When a new edition is due each day. With none, editions are made only on demand."""
    time_zone: str = "UTC"
    images: bool = False
    """Load pictures, which tells their publishers what is being read."""
    full_text: bool = False
    """Fetch the whole text of any article that is opened, whatever its feed's setting."""
    welcomed: bool = False
    """Whether the first run is over."""
    signed_up: float = 0.0
    """When the account was made, which tells it from a deleted one of the same name."""
