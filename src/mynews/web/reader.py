"""The logged-in reader, as a dependency of routes."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Path, Query, Request, Response

from mynews.domain.preferences import Preferences
from mynews.domain.times import now
from mynews.errors import AccessError, InputError
from mynews.routing import CurrentInstall
from mynews.service.install import Install
from mynews.service.people import logins
from mynews.service.reading import preferences
from mynews.web import cookies, notices
from mynews.web.pages import render
from mynews.web.security import access_of

LARGEST_NUMBER = 2**63 - 1
"""The largest integer that both databases accept."""
Number = Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]
OptionalNumber = Annotated[int, Query(ge=0, le=LARGEST_NUMBER)]


class LoggedOutError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class LoggedIn:
    request: Request
    install: Install
    name: str
    preferences: Preferences
    now: datetime

    @property
    def account(self) -> str:
        """An id that outlasts logins and passwords, for what a browser stores."""
        return cookies.sign(self.name, f"account {self.preferences.signed_up}")

    def page(self, template: str, **values: object) -> Response:
        return render(self.request, template, HTTPStatus.OK, **values)

    def notify(self, back: str, text: str, /, **undo: str | list[str]) -> Response:
        return notices.notify(self.request, back, text, **undo)

    def refuse_in_demo(self, what: str) -> None:
        if access_of(self.request).demo_user:
            raise InputError(f"The demo cannot {what}. Run “mynews serve” for your own news.")


def user_of(request: Request, install: Install) -> str | None:
    with suppress(AccessError):
        return access_of(request).demo_user or logins.user_of(install, cookies.secret_of(request))
    return None


def _reader(request: Request, install: CurrentInstall) -> LoggedIn:
    if (user := user_of(request, install)) is None:
        raise LoggedOutError
    request.state.reader = reader = LoggedIn(
        request, install, user, preferences.of(install, user), now()
    )
    return reader


Reader = Annotated[LoggedIn, Depends(_reader)]
