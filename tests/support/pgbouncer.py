"""A real PgBouncer in transaction mode, in front of the tests' PostgreSQL server."""

import getpass
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import URL, make_url

PROGRAM = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")

# Discarding all session state after each transaction makes any reliance on it fail every time.
_CONFIGURATION = """
[databases]
* = {server}
[pgbouncer]
unix_socket_dir = {folder}
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_reset_query = DISCARD ALL
server_reset_query_always = 1
logfile = {folder}/log
"""


@contextmanager
def pooled(database_url):
    """Yield the same database's address, through the pooler."""
    if PROGRAM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pgbouncer is not installed")
    url = make_url(database_url)
    server = {
        "host": url.host or url.query.get("host"),
        "port": url.port,
        "user": url.username or getpass.getuser(),
        "password": url.password,
    }
    # It refuses to run as root, and pytest's own temporary folders are closed to other users.
    user = "postgres" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        file = Path(folder, "pgbouncer.ini")
        pairs = " ".join(f"{name}={value}" for name, value in server.items() if value)
        file.write_text(_CONFIGURATION.format(server=pairs, folder=folder))
        with subprocess.Popen([PROGRAM, "--quiet", file], user=user) as process:
            try:
                while not Path(folder, ".s.PGSQL.6432").exists():
                    assert process.poll() is None
                    time.sleep(0.01)
                query = {"host": folder, "port": "6432"}
                yield str(URL.create("postgresql", "any", database=url.database, query=query))
            finally:
                process.kill()
