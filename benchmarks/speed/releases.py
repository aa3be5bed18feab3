"""This release or an earlier one, serving an install that it has built itself."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.client import Server
from benchmarks.speed.installs import Installs
from mynews.settings import Settings
from tests.support import postgresql
from tests.support.commands import run, started

BUILD = """
import sys
from pathlib import Path
from benchmarks.speed.installs import Installs
data, kept, users, reads = sys.argv[1:]
print(Installs(Path(data), Path(kept), Path(kept)).crowded(int(users), int(reads)).home)
"""


@dataclass(frozen=True)
class Release:
    installs: Installs
    checkout: Path | None = None
    """Of the earlier release."""

    @property
    def _variables(self) -> dict[str, str]:
        variables = {"MYNEWS_REQUEST_RATE": "1000000", "ORT_DISABLE_TELEMETRY": "1"}
        return variables | ({"PYTHONPATH": str(self.checkout / "src")} if self.checkout else {})

    def crowded(self, users: int, reads_each: int) -> Settings:
        """A copy, which the caller may change."""
        installs = self.installs
        if self.checkout is None:
            return installs.copy(installs.crowded(users, reads_each))
        arguments = installs.data.resolve(), installs.kept.resolve() / "earlier", users, reads_each
        command = [sys.executable, "-c", BUILD, *map(str, arguments)]
        variables = os.environ | self._variables
        home = subprocess.check_output(command, cwd=self.checkout, env=variables, text=True)
        copy = installs.empty()
        shutil.copytree(home.strip(), copy.home, dirs_exist_ok=True)
        return copy

    def run(self, settings: Settings, *arguments: str) -> str:
        return run(settings, *arguments, variables=self._variables, check=True).stdout.strip()

    @contextmanager
    def on_postgresql(self, settings: Settings) -> Iterator[Settings]:
        with postgresql.empty_database() as url:
            self.run(settings, "move", url)
            yield settings.model_copy(update={"database_url": url})

    @contextmanager
    def served(
        self, settings: Settings, workers: int = 1, replicas: int = 1
    ) -> Iterator[list[Server]]:
        key = self.run(settings, "keys", "create", f"benchmark {time.time_ns()}")
        options = ["--no-refresh", *(["--workers", str(workers)] if workers > 1 else [])]
        with ExitStack() as stack:
            servers = []
            for _ in range(replicas):
                start = time.perf_counter()
                serve = started(settings, "serve", *options, variables=self._variables)
                process, address = stack.enter_context(serve)
                server = Server(address, key, process.pid, time.perf_counter() - start)
                servers.append(stack.enter_context(closing(server)))
            yield servers
