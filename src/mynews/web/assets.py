"""Static files. Each URL has a hash of its content, so browsers can cache it indefinitely."""

from hashlib import sha256
from importlib.resources import files

from fastapi import APIRouter, Response

from mynews.errors import NotFoundError

# Stated here because the system's own table is often wrong on Windows.
_TYPES = {
    "mynews.css": "text/css",
    "mynews.js": "text/javascript",
    "mail.js": "text/javascript",
    "icon.svg": "image/svg+xml",
    "manifest.json": "application/manifest+json",
}
_CONTENTS = {name: (files("mynews.web") / "static" / name).read_bytes() for name in _TYPES}
ADDRESSES = {
    name: f"/static/{name}?{sha256(content).hexdigest()[:8]}" for name, content in _CONTENTS.items()
}

router = APIRouter()


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in _CONTENTS:
        raise NotFoundError(name)
    forever = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_CONTENTS[name], media_type=_TYPES[name], headers=forever)
