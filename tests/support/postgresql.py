"""Empty databases on the PostgreSQL server that TEST_POSTGRESQL_URL names."""

import os
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import make_url

SERVER = os.environ.get("TEST_POSTGRESQL_URL", "")


@contextmanager
def empty_database():
    if not SERVER:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("set TEST_POSTGRESQL_URL to run the tests on PostgreSQL too")
    name = f"mynews_test_{uuid.uuid4().hex}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
