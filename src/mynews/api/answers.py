"""Successful answers, encoded directly: checking them again would double a request's time."""

import secrets
from collections.abc import Sequence

import msgspec
from fastapi import Response

from mynews.domain.articles import Item
from mynews.service.records import item_record


def answer(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def ranking(items: Sequence[Item]) -> Response:
    return answer({"request_id": secrets.token_hex(12), "items": list(map(item_record, items))})
