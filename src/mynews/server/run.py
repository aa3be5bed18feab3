"""Listening on a port until the process is told to stop."""

import gc
import logging
import signal
import socket
from collections.abc import Callable

import uvicorn

from mynews.errors import SetupError
from mynews.server.app import create_app
from mynews.server.periodic import engine_tasks, periodic_tasks, running
from mynews.service.install import Install
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.learning import checkpoints
from mynews.web.app import Access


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


def server_for(install: Install, access: Access) -> uvicorn.Server:
    # No access log: addresses hold users' names and the private feed's token.
    config = uvicorn.Config(
        create_app(install, access),
        lifespan="off",
        ws="none",
        access_log=False,
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")


def run(
    install: Install,
    listener: socket.socket,
    access: Access,
    *,
    polling: bool,
    chores: bool = True,
    on_ready: Callable[[], None],
) -> None:
    """Without `chores`, another process of this server runs the install's periodic tasks."""
    start_logging()
    server = server_for(install, access)
    # Uvicorn raises a signal again after stopping, which would skip the last checkpoint.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    install.learner.is_served = True
    install.learner.catch_up()
    gc.freeze()  # what is loaded by now is never freed, so the collector can skip it
    with (
        install.analysis.method.held(),
        checkpoints.held(install.leases),
        BackgroundWorkers(install) as workers,
        running(engine_tasks(install.learner)),
        running(periodic_tasks(install, workers, polling) if chores else []),
    ):
        on_ready()
        server.run([listener])
