"""A disk cache for data that is slow to compute. Its files are safe to delete."""

import hashlib
import uuid
from collections.abc import Callable
from contextlib import suppress

import msgspec
from platformdirs import user_cache_path


def cached(kind: str, key: object, make: Callable[[], bytes]) -> bytes:
    """The result of `make`, cached under `key` in the user's cache folder."""
    digest = hashlib.sha256(msgspec.json.encode(key)).hexdigest()
    path = user_cache_path("mynews") / f"{kind}-{digest[:24]}"
    with suppress(OSError):
        if content := path.read_bytes():
            return content
    content = make()
    temporary = path.with_suffix(f".{uuid.uuid4().hex}")
    # Failing to write the cache only makes the next call slower.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(content)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    return content
