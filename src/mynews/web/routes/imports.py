"""Bringing feeds, stars and reads from another reader."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from mynews.service.intake import imports
from mynews.service.intake.imports import Imported
from mynews.web.notices import Back, local
from mynews.web.reader import Reader
from mynews.web.wording import count

router = APIRouter()


@router.post("/import/file")
def from_file(reader: Reader, file: UploadFile, back: Back = "/feeds") -> Response:
    imported = imports.import_file(reader.install, reader.name, file.file.read(), reader.now)
    return _report(reader, imported, back)


@router.post("/import/miniflux")
def from_miniflux(
    reader: Reader,
    address: Annotated[str, Form()],
    token: Annotated[str, Form()],
    back: Back = "/feeds",
) -> Response:
    reader.refuse_in_demo("reach other servers")
    imported = imports.import_miniflux(reader.install, reader.name, address, token, reader.now)
    return _report(reader, imported, back)


def _report(reader: Reader, imported: Imported, back: str) -> Response:
    numbers = {"feed": imported.feeds, "star": imported.stars, "read": imported.reads}
    brought = ", ".join(count(number, name) for name, number in numbers.items() if number)
    summary = f"Imported {brought or 'nothing new'}."
    if imported.problems:
        return reader.page("imported", summary=summary, skipped=imported.problems, back=local(back))
    return reader.done(back, summary)
