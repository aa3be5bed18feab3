"""Who may come in without a password."""

import secrets
from dataclasses import dataclass, field

from fastapi import Request


@dataclass(frozen=True, slots=True)
class Access:
    setup_token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    """Printed at start-up. Only its holder can create the first account."""
    demo_user: str | None = None
    """In the demo, every visitor is this reader."""


def access_of(request: Request) -> Access:
    access: Access = request.app.state.access
    return access
