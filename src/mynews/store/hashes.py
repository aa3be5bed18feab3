"""Short, stable hashes of keys and contents."""

from hashlib import blake2b

import msgspec


def fingerprint(*values: object) -> int:
    """A signed 64-bit hash, which is the same in every process and release."""
    digest = blake2b(msgspec.json.encode(values), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def short_id(*values: object) -> str:
    return f"{fingerprint(*values) % 2**64:016x}"
