"""Files that are slow to make and safe to delete."""

import hashlib
import uuid
from collections.abc import Callable
from contextlib import suppress

import msgspec
from platformdirs import user_cache_path


def cached(kind: str, key: object, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, kept in the user's cache folder until the key changes."""
    digest = hashlib.sha256(msgspec.json.encode(key)).hexdigest()
    path = user_cache_path("mynews") / f"{kind}-{digest[:24]}"
    with suppress(OSError):
        if content := path.read_bytes():
            return content
    content = make()
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    # A cache that cannot be written costs only time.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return content
