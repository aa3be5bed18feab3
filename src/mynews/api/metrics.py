"""Prometheus metrics."""

import os
import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mynews.service.install import Install

BUCKET_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The environment variable that names the folder in which several workers add up their counts."""


def registry_for(install: Install) -> CollectorRegistry:
    registry = CollectorRegistry()
    if SHARED_FOLDER in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        ProcessCollector(registry=registry)
    registry.register(_EngineGauges(install))
    return registry


class _EngineGauges(Collector):
    def __init__(self, install: Install) -> None:
        self._learner = install.learner

    def collect(self) -> Iterator[GaugeMetricFamily]:
        learner = self._learner
        live, active = learner.ask(lambda engine: (engine.live, engine.active))
        for name, meaning, value in [
            ("log_position", "Log entries learned from", learner.position),
            ("live_articles", "Articles in memory", live),
            ("active_readers", "Profiles in memory", active),
            ("relearning", "1 while answers rest on the end of the log", learner.is_provisional),
        ]:
            yield GaugeMetricFamily(f"mynews_{name}", meaning, float(value))


class TimingMiddleware:
    """Counts and times requests by route, so that no label holds a user's name."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "mynews_request_seconds",
            "Time to answer an API request",
            ["route", "status"],
            registry=None if SHARED_FOLDER in os.environ else registry,
            buckets=BUCKET_SECONDS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", "unknown")
                self._seconds.labels(route, message["status"]).observe(time.perf_counter() - start)
            await send(message)

        await self._app(scope, receive, timed)
