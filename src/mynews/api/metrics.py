"""Prometheus metrics."""

import time

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mynews.service.install import Install

BUCKET_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


def registry_for(install: Install) -> CollectorRegistry:
    registry, ask = CollectorRegistry(), install.learner.ask
    ProcessCollector(registry=registry)
    gauges = {
        "log_position": ("Log entries learned from", lambda _: install.learner.position),
        "live_articles": ("Articles in memory", lambda engine: engine.live),
        "active_readers": ("Profiles in memory", lambda engine: engine.active),
    }
    for name, (meaning, read) in gauges.items():
        gauge = Gauge(name, meaning, namespace="mynews", registry=registry)
        gauge.set_function(lambda read=read: ask(read))  # type: ignore[misc]
    return registry


class TimingMiddleware:
    """Counts and times requests by route, so that no label holds a user's name."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "mynews_request_seconds",
            "Time to answer an API request",
            ["route", "status"],
            registry=registry,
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
