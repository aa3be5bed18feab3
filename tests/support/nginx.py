"""A real nginx on loopback, with the server block that the manual shows."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import trustme

from tests.support.feeds import LOOPBACK

PROGRAM = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    access_log off;
    {server}
}}
"""


class Nginx:
    """`upstreams` has the address of the server at each base path, where the root's is ""."""

    def __init__(self, folder, upstreams):
        if PROGRAM is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
        with socket.create_server((LOOPBACK, 0)) as free:
            self._port = free.getsockname()[1]
        self.address = f"https://{LOOPBACK}:{self._port}"
        authority = trustme.CA()
        self.trust = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
        authority.issue_cert(LOOPBACK).private_key_and_cert_chain_pem.write_to_path(folder / "pem")
        server = _server_block(upstreams).replace("listen 443", f"listen {LOOPBACK}:{self._port}")
        server = re.sub(r"/etc/ssl/news\.\w+", "pem", server)
        (folder / "nginx.conf").write_text(_CONFIGURATION.format(server=server))
        self._command = [PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]

    @contextmanager
    def running(self):
        with subprocess.Popen(self._command) as process:
            try:
                while not self._is_listening():
                    assert process.poll() is None
                    time.sleep(0.01)
                yield self
            finally:
                process.kill()

    def _is_listening(self):
        with suppress(ConnectionRefusedError), socket.create_connection((LOOPBACK, self._port)):
            return True
        return False


def _server_block(upstreams):
    server, under_a_path = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    at_the_root = re.search(r"location / \{.*?\}", server, re.DOTALL)[0]
    locations = (
        (under_a_path.replace("/news", path) if path else at_the_root).replace(
            "http://127.0.0.1:8000", address
        )
        for path, address in upstreams.items()
    )
    return server.replace(at_the_root, "\n".join(locations))
