"""Static files, in a folder that is named by a hash of them all.

So browsers can cache them indefinitely, and a script can import another by its plain name.
"""

from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Response

from mynews.errors import NotFoundError

# Stated here because the system's own table is often wrong on Windows.
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".json": "application/manifest+json",
}
_CONTENTS = {
    file.name: file.read_bytes()
    for file in (files("mynews.web") / "static").iterdir()
    if PurePath(file.name).suffix in _TYPES
}
VERSION = sha256(repr(sorted(_CONTENTS.items())).encode()).hexdigest()[:8]
ADDRESSES = {name: f"/static/{VERSION}/{name}" for name in _CONTENTS}

router = APIRouter()


@router.get("/static/{version}/{name}")
async def asset(version: str, name: str) -> Response:
    """Another version is answered with this one, uncached, since replicas upgrade in turn."""
    if name not in _CONTENTS:
        raise NotFoundError(name)
    lifetime = "public, max-age=31536000, immutable" if version == VERSION else "no-store"
    media_type = _TYPES[PurePath(name).suffix]
    return Response(_CONTENTS[name], media_type=media_type, headers={"Cache-Control": lifetime})
