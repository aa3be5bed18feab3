"""Refusing query parameters that a route would otherwise silently ignore."""

from typing import get_origin

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Cookie, Header, Path
from fastapi.routing import APIRoute

from mynews.errors import InputError
from mynews.sources.names import refuse_unknown

_DECLARED: dict[str, dict[str, bool]] = {}


async def check_parameters(request: Request) -> None:
    if not (given := request.query_params):
        return
    route: APIRoute = request.scope["route"]
    if route.unique_id not in _DECLARED:
        _DECLARED[route.unique_id] = _declared(route)
    repeatable = _DECLARED[route.unique_id]
    refuse_unknown(given, repeatable, "query parameter of this route")
    for name in given:
        if not repeatable[name] and len(given.getlist(name)) > 1:
            raise InputError(f"{name!r} may be given only once.")


def _declared(route: APIRoute) -> dict[str, bool]:
    """Whether each of the route's query parameters may be repeated."""
    read_by_route = (route.openapi_extra or {}).get("parameters", ())
    return {each["name"]: each["schema"].get("type") == "array" for each in read_by_route} | {
        field.alias: get_origin(field.field_info.annotation) is list
        for field in get_flat_params(route.dependant)
        if not isinstance(field.field_info, Path | Header | Cookie)
    }
