"""A small news site whose pages take their lists straight from MyNews.

    MYNEWS_CORS_ORIGINS=http://127.0.0.1:8001 mynews serve
    MYNEWS_KEY=... python examples/publisher_site.py [API_ADDRESS] [PORT]

The key stays on this server, which gives each browser a token for its own user. With that,
publisher_site.js asks for lists, and reports what was shown, opened and read for how long.
"""

import json
import os
import secrets
import sys
from functools import partial
from html import escape
from pathlib import Path
from typing import Annotated, Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import uvicorn
from fastapi import Cookie, Depends, FastAPI, Form, HTTPException, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title><link rel="icon" href="data:,">
<style>
  body {{ font: 1rem/1.5 system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }}
  header {{ display: flex; flex-wrap: wrap; gap: 1rem; justify-content: space-between }}
  #list {{ display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(16rem, 1fr)) }}
  article {{ border: 1px solid #ccc; border-radius: .5rem; padding: 0 1rem }}
</style>
<header><a href="/">Front page</a>{form}</header>
<main><h1>{title}</h1><p>{text}</p>
<section id="list" data-api="{api}" data-article="{article}"></section></main>
<script type="module" src="/site.js"></script></html>"""
LOG_IN = """<form method="post" action="/login">
<label>Name <input name="name" required></label> <button>Log in</button></form>"""
LOG_OUT = '<form method="post" action="/logout"><button>Log out</button></form>'


def session_of(
    response: Response, session: Annotated[str, Cookie(pattern="^([0-9a-f]{32})?$")] = ""
) -> str:
    session = session or secrets.token_hex(16)
    response.set_cookie("session", session, max_age=365 * 86400, httponly=True)
    return session


Session = Annotated[str, Depends(session_of)]


def call(api: str, key: str, method: str, path: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{api}/api/v1{path}", data, method=method)
    request.add_header("Authorization", f"Bearer {key}")
    try:
        with urlopen(request, timeout=10) as answer:
            return json.loads(answer.read() or "null")
    except HTTPError as error:
        raise HTTPException(404 if error.code == 404 else 502) from error


def create_site(api: str, key: str) -> FastAPI:
    site = FastAPI(openapi_url=None, default_response_class=HTMLResponse)
    members: dict[str, str] = {}  # by session
    mynews = partial(call, api, key)

    def user_of(session: str) -> str:
        # The prefixes keep a name that someone chooses from being anyone else's id.
        return f"member:{members[session]}" if session in members else f"visitor:{session[:16]}"

    def page(session: str, title: str, text: str = "", article: str = "") -> str:
        texts = {"title": title, "text": text, "article": article, "api": api}
        form = LOG_OUT if session in members else LOG_IN
        return PAGE.format(form=form, **{name: escape(value) for name, value in texts.items()})

    @site.get("/")
    def front_page(session: Session) -> str:
        return page(session, "For you")

    @site.get("/article")
    def article_page(id: str, session: Session) -> str:
        article = mynews("GET", f"/articles/{quote(id, '')}")
        return page(session, article["title"], article["body"] or article["summary"], id)

    @site.get("/site.js")
    def script() -> FileResponse:
        return FileResponse(Path(__file__).with_suffix(".js"))

    @site.post("/token", response_class=JSONResponse)
    def token(session: Session) -> Any:
        """The user comes from the session, and never from what the browser says."""
        return mynews("POST", "/tokens", {"user": user_of(session)})

    @site.post("/login", response_class=RedirectResponse, status_code=303)
    def log_in(name: Annotated[str, Form(max_length=100)], session: Session) -> str:
        """A real site checks a password here, and starts a new session."""
        if session not in members:
            merge = f"/users/{quote(f'member:{name}', '')}/merge"
            mynews("POST", merge, {"visitor": user_of(session)})
            members[session] = name
        return "/"

    @site.post("/logout", response_class=RedirectResponse, status_code=303)
    def log_out(session: Session) -> str:
        mynews("DELETE", f"/tokens/{quote(user_of(session), '')}")
        members.pop(session, None)
        return "/"

    return site


if __name__ == "__main__":
    api = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
    port = int(sys.argv[2]) if len(sys.argv) > 2 else 8001
    uvicorn.run(create_site(api, os.environ["MYNEWS_KEY"]), port=port)
