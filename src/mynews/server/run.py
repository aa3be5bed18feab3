"""Listening on a port until the process is told to stop."""

import gc
import logging
import signal
import socket
from collections.abc import Callable

import uvicorn

from mynews.errors import SetupError
from mynews.server.app import create_app
from mynews.server.balancing import BalancedServer, Share
from mynews.server.periodic import engine_tasks, periodic_tasks, running
from mynews.service.install import Install
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.learning import checkpoints
from mynews.web.app import Access

OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's 700, loading profiles sets off full collections, which stall every request."""


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def config_for(install: Install, access: Access) -> uvicorn.Config:
    # No access log: addresses hold users' names and the private feed's token.
    return uvicorn.Config(
        create_app(install, access),
        lifespan="off",
        ws="none",
        access_log=False,
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=5,
    )


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")


def run(
    install: Install,
    listener: socket.socket,
    access: Access,
    *,
    polling: bool,
    share: Share | None = None,
    on_ready: Callable[[], None],
) -> None:
    """With a `share`, this is one of several workers. The first runs the install's tasks."""
    start_logging()
    config = config_for(install, access)
    server = BalancedServer(config, share, on_ready) if share else uvicorn.Server(config)
    chores = share is None or share.place == 0
    # Uvicorn raises a signal again after stopping, which would skip the last checkpoint.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    install.learner.is_served = True
    install.learner.catch_up()
    gc.freeze()  # what is loaded by now is never freed, so the collector can skip it
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with (
        install.analysis.method.held(),
        checkpoints.held(install.leases),
        BackgroundWorkers(install) as workers,
        running(engine_tasks(install.learner)),
        running(periodic_tasks(install, workers, polling) if chores else []),
    ):
        if share is None:
            on_ready()
        server.run([listener])
