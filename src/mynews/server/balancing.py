"""Spreads connections evenly over the workers that share a listening socket.

Left to the kernel, the worker that wakes first takes a whole burst of connections, and keeps them.
"""

import asyncio
import socket
from collections.abc import Callable, MutableSequence
from dataclasses import dataclass
from functools import partial

import uvicorn

ABSENT = 2**30
"""The count of a worker that is not serving."""
GIVE_WAY_SECONDS = 0.02
"""How long a worker leaves a new connection to one that has fewer."""


@dataclass(frozen=True, slots=True)
class Share:
    """One worker's place among the others."""

    place: int
    connections: MutableSequence[int]
    """How many each worker has open, in shared memory."""


class BalancedServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, share: Share, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._share, self._on_ready = share, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        self._accepting = [asyncio.create_task(self._accept(each)) for each in sockets or ()]
        self._share.connections[self._share.place] = 0
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._accepting:
            task.cancel()
        await asyncio.wait(self._accepting)
        await super().shutdown(sockets)

    async def _accept(self, listener: socket.socket) -> None:
        loop, counts, place = asyncio.get_running_loop(), self._share.connections, self._share.place
        http: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
        protocol = partial(http, self.config, self.server_state, self.lifespan.state)
        listener.setblocking(False)
        while True:
            counts[place] = len(self.server_state.connections)
            await _readable(listener)
            await self._give_way()
            try:
                await loop.connect_accepted_socket(protocol, listener.accept()[0])
            except BlockingIOError:  # another worker has taken it
                pass
            except OSError:  # such as too many open files
                await asyncio.sleep(GIVE_WAY_SECONDS)

    async def _give_way(self) -> None:
        counts, place = self._share.connections, self._share.place
        deadline = asyncio.get_running_loop().time() + GIVE_WAY_SECONDS
        while asyncio.get_running_loop().time() < deadline:
            counts[place] = len(self.server_state.connections)
            if counts[place] <= min(counts):
                return
            await asyncio.sleep(0.001)


async def _readable(listener: socket.socket) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(listener, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(listener)
