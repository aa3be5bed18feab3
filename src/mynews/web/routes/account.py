"""A reader's password, and taking their data away."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import JSONResponse

from mynews.routing import address_of
from mynews.service.people import accounts, erasing, logins, users
from mynews.web.reader import Reader

Password = Annotated[str, Form()]

router = APIRouter()


@router.post("/account/password")
def change_password(reader: Reader, password: Password, new_password: Password) -> Response:
    _confirm(reader, password)
    accounts.set_password(reader.install, reader.name, new_password)
    return reader.done("/login", "Your password is changed. Log in with the new one.")


@router.get("/account/export")
def export(reader: Reader) -> Response:
    download = {"Content-Disposition": 'attachment; filename="mynews-export.json"'}
    return JSONResponse(users.export(reader.install, reader.name), headers=download)


@router.post("/account/delete")
def delete(reader: Reader, password: Password) -> Response:
    _confirm(reader, password)
    erasing.erase(reader.install, reader.name)
    return reader.done("/login", "Your account and all its data are deleted.")


def _confirm(reader: Reader, password: str) -> None:
    reader.refuse_in_demo("change its account")
    logins.confirm(reader.install, reader.name, password, address_of(reader.request))
