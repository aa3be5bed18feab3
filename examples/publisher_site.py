"""A small news site that takes its front page from MyNews.

    MYNEWS_KEY=... python examples/publisher_site.py [API_ADDRESS] [PORT]

The key stays on this server. The browser only ever talks to this site, which tells MyNews what
each visitor was shown and what they opened.
"""

import json
import os
import secrets
import sys
from html import escape
from typing import Annotated, Any
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

import uvicorn
from fastapi import Cookie, FastAPI
from fastapi.responses import HTMLResponse

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
  body {{ font: 1rem/1.5 system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }}
  main {{ display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(16rem, 1fr)) }}
  article {{ border: 1px solid #ccc; border-radius: .5rem; padding: 0 1rem }}
</style>
<a href="/">Front page</a><h1>{title}</h1><main>{cards}</main></html>"""
CARD = '<article><h2><a href="/open?{query}">{title}</a></h2><p>{reason}</p></article>'

Visitor = Annotated[str | None, Cookie(pattern="^[0-9a-f]{32}$")]


def create_site(api: str, key: str) -> FastAPI:
    site = FastAPI(openapi_url=None)

    def mynews(path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        with urlopen(Request(f"{api}/api/v1{path}", data, headers), timeout=10) as answer:
            return json.load(answer)

    def show(title: str, ranking: dict[str, Any], visitor: str) -> HTMLResponse:
        """Draw a list as cards, and report that it was shown."""
        request_id, impressions, cards = ranking["request_id"], [], []
        for position, item in enumerate(ranking["items"]):
            place = {"article": item["id"], "request_id": request_id, "position": position}
            impressions.append(place | {"user": visitor, "type": "shown"})
            texts = {"query": urlencode(place), "title": item["title"], "reason": item["reason"]}
            cards.append(CARD.format_map({name: escape(text) for name, text in texts.items()}))
        mynews("/events", impressions)
        page = HTMLResponse(PAGE.format(title=title, cards="".join(cards)))
        page.set_cookie("visitor", visitor, max_age=365 * 86400, httponly=True)
        return page

    @site.get("/")
    def front_page(visitor: Visitor = None) -> HTMLResponse:
        visitor = visitor or secrets.token_hex(16)
        return show("For you", mynews(f"/users/{visitor}/recommendations?n=12"), visitor)

    @site.get("/open")
    def open_article(
        article: str, request_id: str, position: int, visitor: Visitor = None
    ) -> HTMLResponse:
        """Report the click. A real site would show the article here, above these cards."""
        visitor = visitor or secrets.token_hex(16)
        click = {"article": article, "request_id": request_id, "position": position}
        mynews("/events", [click | {"user": visitor}])
        return show("Read next", mynews(f"/articles/{quote(article, '')}/related?n=3"), visitor)

    return site


if __name__ == "__main__":
    api = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
    port = int(sys.argv[2]) if len(sys.argv) > 2 else 8001
    uvicorn.run(create_site(api, os.environ["MYNEWS_KEY"]), port=port)
