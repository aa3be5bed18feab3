"""An experiment, how it assigns users to variants, and the request ids of its lists."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b

from mynews import limits

NAME_PATTERN = f"^[A-Za-z0-9][A-Za-z0-9._-]{{0,{limits.EXPERIMENT_NAME_CHARACTERS - 1}}}$"
"""An experiment's name is part of addresses."""

REQUEST_PREFIX = "x-"
"""Begins the request id of each list that an experiment served."""

_KEY_DIGITS = 8
_NONCE_DIGITS = 16


@dataclass(frozen=True, slots=True)
class Variant:
    ranker: str
    share: float
    """An experiment's shares add up to 1."""
    name: str


@dataclass(frozen=True, slots=True)
class PlannedVariant:
    """A variant as a publisher asks for it."""

    ranker: str
    share: float | None = None
    """Relative to the other variants' shares. Without any, they are equal."""
    name: str | None = None
    """By default, the ranker's."""


@dataclass(frozen=True, slots=True)
class Experiment:
    name: str
    key: str
    """Random. It salts the assignment, so that each experiment splits users afresh."""
    variants: tuple[Variant, ...]
    """The first is the control."""
    started: datetime
    stopped: datetime | None = None

    def __hash__(self) -> int:
        return hash(self.key)

    def unit_of(self, user: str) -> int:
        """The user's random number in this experiment, from 0 to 2**63."""
        return int.from_bytes(self._hash("unit", user)) >> 1

    def variant_of(self, user: str) -> int:
        """The index of the user's variant. It depends on nothing but the key and the shares."""
        left = self.unit_of(user) / 2**63
        for index, variant in enumerate(self.variants):
            if (left := left - variant.share) < 0:
                return index
        return len(self.variants) - 1  # the shares' sum was rounded down

    def new_request_id(self, user: str) -> str:
        """An id that proves that this experiment served the user, so that no list is stored."""
        return self._request_id(user, secrets.token_hex(_NONCE_DIGITS // 2))

    def served(self, user: str, request_id: str) -> bool:
        """Whether the id was made for this user, and not for one who shared a link with them."""
        nonce = request_id[len(REQUEST_PREFIX) + _KEY_DIGITS :][:_NONCE_DIGITS]
        return request_id == self._request_id(user, nonce)

    def _request_id(self, user: str, nonce: str) -> str:
        return REQUEST_PREFIX + self.key + nonce + self._hash(nonce, user)[:4].hex()

    def _hash(self, purpose: str, user: str) -> bytes:
        return blake2b(f"{self.key} {purpose} {user}".encode(), digest_size=8).digest()


def new_key() -> str:
    return secrets.token_hex(_KEY_DIGITS // 2)


def key_in(request_id: str) -> str:
    """The key of the experiment that a request id names, or "" if it names none.

    >>> key_in("x-0a1b2c3d00112233445566778899aabb"), key_in("00112233445566778899aabb")
    ('0a1b2c3d', '')
    """
    is_tagged = request_id.startswith(REQUEST_PREFIX)
    return request_id.removeprefix(REQUEST_PREFIX)[:_KEY_DIGITS] if is_tagged else ""
