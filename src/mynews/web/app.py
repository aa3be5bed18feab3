"""The pages as an application of their own."""

import secrets
from dataclasses import dataclass, field

from fastapi import FastAPI

from mynews.service.install import Install


@dataclass(frozen=True, slots=True)
class Access:
    setup_token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    """Printed at start-up. Only its holder can create the first account."""
    demo_user: str | None = None
    """In the demo, every visitor is this reader."""


def create_app(install: Install, access: Access) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.install = install
    app.state.access = access
    return app
