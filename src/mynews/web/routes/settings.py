"""The settings page: preferences, logged-in apps, the Atom feed, and the account."""

from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Form, Response
from fastapi.responses import StreamingResponse

from mynews.routing import address_of, base_of
from mynews.service.people import accounts, erasing, exports, logins
from mynews.service.reading import preferences, steering
from mynews.web.reader import Reader
from mynews.web.routes import mail

HERE = "/settings"
Checkbox = Annotated[bool, Form()]
Password = Annotated[str, Form()]

router = APIRouter()
router.include_router(mail.router)


@router.get("/settings")
def show(reader: Reader) -> Response:
    return _page(reader)


@router.post("/settings/edition")
def schedule(
    reader: Reader,
    times: Annotated[list[str], Form(default_factory=list)],
    time_zone: Annotated[str, Form()],
    size: Annotated[int, Form()],
    explore: Annotated[int | None, Form()] = None,
) -> Response:
    filled = tuple(time for time in times if time)
    fields = {"times": filled, "time_zone": time_zone, "size": size, "explore": explore}
    given = {name: value for name, value in fields.items() if value is not None}
    preferences.change(reader.install, reader.name, **given)
    return reader.notify(HERE, "Saved.")


@router.post("/settings/reading")
def reading(reader: Reader, images: Checkbox = False, full_text: Checkbox = False) -> Response:
    preferences.change(reader.install, reader.name, images=images, full_text=full_text)
    return reader.notify(HERE, "Saved.")


@router.post("/settings/phones/revoke")
def revoke_phone(reader: Reader, digest: Annotated[str, Form()]) -> Response:
    logins.revoke(reader.install, reader.name, digest)
    return reader.notify(HERE, "That app is logged out.")


@router.post("/settings/atom")
def new_atom_address(reader: Reader) -> Response:
    # No redirect: only the secret's hash is stored, so it can be shown only in this response.
    return _page(reader, atom_secret=logins.new_feed_token(reader.install, reader.name))


@router.post("/settings/atom/revoke")
def revoke_atom_address(reader: Reader) -> Response:
    logins.revoke_feed_token(reader.install, reader.name)
    return reader.notify(HERE, "The address no longer works.")


@router.post("/settings/stars")
def new_stars_address(reader: Reader) -> Response:
    secret = logins.new_feed_token(reader.install, reader.name, logins.TokenKind.STARS)
    return _page(reader, stars_secret=secret)


@router.post("/settings/stars/revoke")
def revoke_stars_address(reader: Reader) -> Response:
    logins.revoke_feed_token(reader.install, reader.name, logins.TokenKind.STARS)
    return reader.notify(HERE, "The address no longer works.")


def _page(reader: Reader, atom_secret: str = "", stars_secret: str = "") -> Response:
    install, user = reader.install, reader.name
    return reader.page(
        "settings",
        zones=sorted({*_zones(), reader.preferences.time_zone}),
        server=base_of(reader.request),
        clients=logins.clients(install, user),
        atom=logins.feed_token(install, user),
        atom_secret=atom_secret,
        stars=logins.feed_token(install, user, logins.TokenKind.STARS),
        stars_secret=stars_secret,
        encoder=steering.suggested_encoder(install, user),
        here=HERE,
        **mail.page_values(reader),
    )


@cache
def _zones() -> set[str]:
    return {"UTC"} | {zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone}


@router.post("/account/password")
def change_password(reader: Reader, password: Password, new_password: Password) -> Response:
    _confirm_password(reader, password)
    accounts.set_password(reader.install, reader.name, new_password)
    return reader.notify("/login", "Your password is changed. Log in with the new one.")


@router.get("/account/export")
def export_account(reader: Reader) -> Response:
    download = {"Content-Disposition": 'attachment; filename="mynews-export.json"'}
    chunks = exports.export(reader.install, reader.name)
    return StreamingResponse(chunks, headers=download, media_type="application/json")


@router.post("/account/delete")
def delete_account(reader: Reader, password: Password) -> Response:
    _confirm_password(reader, password)
    erasing.erase(reader.install, reader.name)
    return reader.notify("/login", "Your account and all its data are deleted.")


def _confirm_password(reader: Reader, password: str) -> None:
    reader.refuse_in_demo("change its account")
    logins.confirm_password(reader.install, reader.name, password, address_of(reader.request))
