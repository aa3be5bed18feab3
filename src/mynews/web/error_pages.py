"""Exception handlers, which show each error as a page."""

from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from mynews.errors import InputError, MyNewsError
from mynews.routing import status_of
from mynews.web.notices import redirect
from mynews.web.pages import page_of, render
from mynews.web.reader import LoggedOutError

_NOT_FOUND = "The address may be mistyped, or what was here may have been removed."
"""One message for every 404, so that another reader's data looks the same as missing data."""


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(LoggedOutError)
    def logged_out(request: Request, _: LoggedOutError) -> Response:
        wanted = page_of(request)
        resumable = request.method == "GET" and wanted != "/"
        return redirect(f"/login?{urlencode({'next': wanted})}" if resumable else "/login")

    @app.exception_handler(MyNewsError)
    def app_error(request: Request, error: MyNewsError) -> Response:
        return _page(request, status_of(error), str(error))

    @app.exception_handler(HTTPException)
    def http_error(request: Request, error: HTTPException) -> Response:
        response = _page(request, HTTPStatus(error.status_code), error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def validation_error(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if request.method == "GET" or first["loc"][0] == "path":
            return _page(request, HTTPStatus.NOT_FOUND, _NOT_FOUND)
        field = str(first["loc"][1]).replace("_", " ")
        return _page(request, HTTPStatus.UNPROCESSABLE_ENTITY, f"Check “{field}”: {first['msg']}.")

    @app.exception_handler(Exception)
    def unexpected_error(request: Request, _: Exception) -> Response:
        cause = "This is a fault in MyNews. The server's log has the details."
        return _page(request, HTTPStatus.INTERNAL_SERVER_ERROR, cause)


async def refuse_nul(request: Request) -> None:
    """Refuse the NUL character, which PostgreSQL can neither store nor search for."""
    fields = [*request.query_params.multi_items(), *(await request.form()).multi_items()]
    if any(isinstance(value, str) and "\0" in value for _, value in fields):
        raise InputError("Text cannot hold the NUL character.")


def _page(request: Request, status: HTTPStatus, cause: str) -> Response:
    missing = status == HTTPStatus.NOT_FOUND
    title = "There is nothing here" if missing else "That did not work"
    return render(request, "problem", status, title=title, cause=_NOT_FOUND if missing else cause)
