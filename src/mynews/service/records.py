"""Domain objects as the JSON records that the commands and the HTTP API both return."""

from typing import TYPE_CHECKING, Any

import msgspec

from mynews.domain.articles import Article, Item
from mynews.domain.events import Event
from mynews.domain.interests import Interest
from mynews.domain.overrides import Override
from mynews.domain.times import iso, now

if TYPE_CHECKING:
    from mynews.store.subscriptions import Subscription

Record = dict[str, Any]

_OF_VERSION = ("source", "title", "summary", "body", "author", "comments")


def article_record(article: Article) -> Record:
    record: Record = {
        "id": article.id,
        "title": article.title,
        "summary": article.summary,
        "body": article.body,
        "url": article.url,
        "source": article.source,
        "category": article.category,
        "published": msgspec.to_builtins(article.published),
        "image": article.image,
        "author": article.author,
        "comments": article.comments,
        "media": _media_records(article),
        "extra": article.extra,
        "story": article.story,
        "thread": article.thread,
    }
    if article.versions:
        record["versions"] = [
            {name: getattr(version, name) for name in _OF_VERSION}
            | {"media": _media_records(version)}
            for version in article.versions
        ]
    return record


def _media_records(article: Article) -> list[Record]:
    return [msgspec.to_builtins(file) for file in article.media]


def item_record(item: Item) -> Record:
    record = article_record(item.article)
    record["score"] = item.score
    record["reason"] = item.reason
    record["update"] = item.update
    record["section"] = item.section
    record["brief"] = [
        {"text": sentence.text, "article": sentence.article, "new": sentence.new}
        for sentence in item.brief
    ]
    record["also"] = [article_record(article) for article in item.also]
    return record


def event_record(event: Event) -> Record:
    return {
        "user": event.user,
        "article": event.article,
        "type": event.type,
        "at": iso(event.at),
        "request_id": event.request_id or None,
        "position": event.position,
        "id": event.id or None,
        "weight": event.weight,
        "placement": event.placement or None,
        "dwell": event.dwell,
    }


def override_record(override: Override) -> Record:
    return {
        "article": override.article,
        "action": override.action,
        "until": override.until and iso(override.until),
        "position": override.position,
        "factor": override.factor,
        "created": iso(override.created),
        "active": override.is_active(now().timestamp()),
    }


def subscription_record(sub: "Subscription") -> Record:
    return {
        "url": sub.feed.url,
        "title": sub.title,
        "folder": next(iter(sub.folders), ""),
        "folders": list(sub.folders),
        "never_miss": sub.never_miss,
        "full_text": sub.full_text,
        "error": sub.feed.error or None,
    }


def interest_record(interest: Interest) -> Record:
    return {
        "id": interest.id,
        "name": interest.name,
        "energy": interest.energy,
        "stance": interest.stance,
        "articles": list(interest.articles),
        "children": [interest_record(child) for child in interest.children],
    }
