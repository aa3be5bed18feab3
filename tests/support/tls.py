"""The loopback feed server, over https."""

import ssl

import aiohttp.connector
import trustme

from tests.support.feeds import LOOPBACK, FeedServer


class _SecureServer(FeedServer):
    def __init__(self, context):
        super().__init__()
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)

    def url(self, path="/"):
        return f"https://{LOOPBACK}:{self.port}{path}"


def secure_server(monkeypatch):
    """A server whose certificate the fetcher trusts until the test ends."""
    authority = trustme.CA()
    serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(LOOPBACK).configure_cert(serving)
    trusting = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", trusting)
    return _SecureServer(serving)
