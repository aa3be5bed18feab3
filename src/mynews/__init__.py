"""MyNews: a self-hosted, personalised news recommender. Start with `mynews.open`."""

import os
from typing import TYPE_CHECKING, Any

from mynews.domain.articles import Article, Item, Media, Sentence
from mynews.domain.events import Event, EventType
from mynews.errors import MyNewsError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from mynews.engine.ranking.ranker import Ranker
    from mynews.service.news import News

__all__ = ["Article", "Event", "EventType", "Item", "Media", "MyNewsError", "Sentence", "open"]

# ONNX Runtime and the Hugging Face clients report to their makers unless they find these when they
# are imported. Every process that runs any of MyNews passes here first, workers included.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="0"
)


def open(
    home: str | os.PathLike[str] | None = None,
    *,
    rankers: "Mapping[str, Ranker] | None" = None,
    **settings: Any,
) -> "News":
    """Open the install in `home`, making it if need be.

    `rankers` are your own, by name. Other arguments override the install's settings.
    """
    from mynews.service.news import News

    return News(home, rankers=rankers, **settings)
