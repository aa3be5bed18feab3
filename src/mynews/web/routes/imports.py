"""Importing feeds, stars and reads from another feed reader, and showing the progress."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response, UploadFile

from mynews.errors import InputError
from mynews.service.intake import import_jobs, imports
from mynews.service.intake.import_jobs import ImportResult
from mynews.web.formatting import count
from mynews.web.notices import Back, local_url, redirect
from mynews.web.reader import Reader

router = APIRouter()


@router.get("/import")
def show(reader: Reader, back: str = "/feeds") -> Response:
    status = import_jobs.status(reader.install, reader.name)
    summary = _summary(status.imported) if status and status.imported else ""
    # The forms on this page, for trying again, lead back to where the reader came from.
    return reader.page(
        "imported", job=status, summary=summary, here=local_url(back), address=_page(back)
    )


@router.post("/import/file")
def from_file(reader: Reader, file: UploadFile, back: Back = "/feeds") -> Response:
    imports.start_file(reader.install, reader.name, file.file.read(), reader.now)
    return _started(reader, back)


@router.post("/import/miniflux")
def from_miniflux(
    reader: Reader,
    address: Annotated[str, Form()],
    token: Annotated[str, Form()],
    back: Back = "/feeds",
) -> Response:
    reader.refuse_in_demo("reach other servers")
    imports.start_miniflux(reader.install, reader.name, address, token, reader.now)
    return _started(reader, back)


def _started(reader: Reader, back: str) -> Response:
    """Show a notice if the import has ended with no messages, and otherwise its own page."""
    status = import_jobs.status(reader.install, reader.name)
    if status and status.error:
        raise InputError(status.error)
    if status and (imported := status.imported) and not (imported.problems or imported.notes):
        return reader.notify(back, _summary(imported))
    return redirect(_page(back))


def _page(back: str) -> str:
    return f"/import?{urlencode({'back': local_url(back)})}"


def _summary(imported: ImportResult) -> str:
    numbers = {"feed": imported.feeds, "star": imported.stars, "read": imported.reads}
    brought = ", ".join(count(number, name) for name, number in numbers.items() if number)
    return f"Imported {brought or 'nothing new'}."
