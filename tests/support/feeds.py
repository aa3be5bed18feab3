"""Small feeds, and a real web server on loopback to serve them."""

import io
import threading
import time
import wave
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from email.message import Message
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1"


def item(title="", *, link="", guid="", summary="", published=None, raw=""):
    """An RSS item. Text is escaped for you; `raw` is added as it is."""
    date = format_datetime(published) if isinstance(published, datetime) else published
    fields = _elements(title=title, link=link, guid=guid, description=summary, pubDate=date)
    return f"<item>{fields}{raw}</item>\n"


def rss(*items, title="Harbour Times", link="https://harbour.example/"):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<rss version="2.0"'
        ' xmlns:content="http://purl.org/rss/1.0/modules/content/"'
        ' xmlns:media="http://search.yahoo.com/mrss/">\n'
        f"<channel>{_elements(title=title, link=link)}\n{''.join(items)}</channel></rss>"
    ).encode()


def entry(title="", *, link="", guid="", summary="", published=None, raw=""):
    """An Atom entry, with the arguments of `item`."""
    date = published.isoformat() if isinstance(published, datetime) else published
    fields = _elements(title=title, id=guid, summary=summary, published=date)
    alternate = f'<link href="{escape(link)}"/>' if link else ""
    return f"<entry>{fields}{alternate}{raw}</entry>\n"


def atom(*entries, title="Harbour Times", link="https://harbour.example/"):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n'
        f'{_elements(title=title)}<link href="{escape(link)}"/>\n{"".join(entries)}</feed>'
    ).encode()


def silence(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)
    return file.getvalue()


def _elements(**texts):
    return "".join(f"<{name}>{escape(text)}</{name}>" for name, text in texts.items() if text)


@dataclass(frozen=True)
class Request:
    path: str
    """With its query."""
    headers: Message


@dataclass(frozen=True)
class Response:
    body: bytes | Iterable[bytes] = b""
    """Chunks are sent as they come, until they end or the client leaves."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0.0


class FeedServer:
    """Serves what a test sets, and keeps the requests it gets.

    with FeedServer() as server:
        url = server.serve("/feed", rss(item("Ferry strike")), headers={"ETag": '"1"'})

    A request whose If-None-Match or If-Modified-Since matches the set header gets a 304.
    """

    def __init__(self):
        self.requests: list[Request] = []
        self.most_at_once = 0
        self._waiting = 0
        self._lock = threading.Lock()
        self._routes: dict[str, Callable[[Request], Response]] = {}
        self._server = _Server((LOOPBACK, 0), _Handler)
        self._server.answer = self._answer
        self.port = self._server.server_port

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return f"http://{LOOPBACK}:{self.port}{path}"

    def serve(self, path, body=b"", status=200, headers=None, delay=0.0):
        """Set the answer for a path, whatever its query, and return its address."""
        response = Response(body, status, headers or {}, delay)
        return self.route(path, lambda _: response)

    def redirect(self, path, to, status=301):
        return self.serve(path, status=status, headers={"Location": to})

    def route(self, path, answer):
        """Answer a path with a function from Request to Response."""
        self._routes[path.partition("?")[0]] = answer
        return self.url(path)

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            self._waiting += 1
            self.most_at_once = max(self.most_at_once, self._waiting)
        answer = self._routes.get(request.path.partition("?")[0])
        response = answer(request) if answer else Response(status=404)
        time.sleep(response.delay)
        with self._lock:
            self._waiting -= 1
        return Response(status=304) if _unchanged(request, response) else response


def _unchanged(request, response):
    for condition, validator in (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified")):
        if condition in request.headers:
            return request.headers[condition] == response.headers.get(validator)
    return False


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        response = self.server.answer(Request(self.path, self.headers))
        whole = isinstance(response.body, bytes)
        length = {"Content-Length": str(len(response.body))} if whole else {}
        self.send_response(response.status)
        for name, value in (
            {"Content-Type": "application/xml"} | length | response.headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [response.body] if whole else response.body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
