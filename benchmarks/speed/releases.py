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

import psutil

from benchmarks.speed.client import Server, megabytes
from benchmarks.speed.installs import Installs, Row
from mynews.settings import Settings
from tests.support import postgresql
from tests.support.commands import COMMAND, environment, run, started

BUILD = """
import sys
from pathlib import Path
from benchmarks.speed.installs import Installs
data, kept, kind, *sizes = sys.argv[1:]
print(getattr(Installs(Path(data), Path(kept), Path(kept)), kind)(*map(int, sizes)).home)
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

    def usual(self) -> Settings:
        return self._copy_of("usual")

    def crowded(self, users: int, reads_each: int) -> Settings:
        return self._copy_of("crowded", users, reads_each)

    def _copy_of(self, kind: str, *sizes: int) -> Settings:
        """Of the install that this method of `Installs` builds. The caller may change it."""
        installs = self.installs
        if self.checkout is None:
            return installs.copy(getattr(installs, kind)(*sizes))
        arguments = installs.data.resolve(), installs.kept.resolve() / "earlier", kind, *sizes
        command = [sys.executable, "-c", BUILD, *map(str, arguments)]
        variables = os.environ | self._variables
        home = subprocess.check_output(command, cwd=self.checkout, env=variables, text=True)
        copy = installs.empty()
        shutil.copytree(home.strip(), copy.home, dirs_exist_ok=True)
        return copy

    def run(self, settings: Settings, *arguments: str) -> str:
        return run(settings, *arguments, variables=self._variables, check=True).stdout.strip()

    def peak_megabytes(self, settings: Settings, *arguments: str) -> float:
        peak, variables = 0.0, environment(settings, self._variables)
        with psutil.Popen([*COMMAND, *arguments], env=variables, stdout=subprocess.DEVNULL) as job:
            while job.poll() is None:
                peak = max(peak, megabytes(job))
                time.sleep(0.05)
        assert job.returncode == 0
        return peak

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


def releases(installs: Installs) -> list[Release]:
    earlier = [Release(installs, installs.earlier)] if installs.earlier else []
    return [Release(installs), *earlier]


def compared(work: str, results: list[tuple[float, str]], ratio: str) -> Row:
    """Each release's result is a figure and its wording. `ratio` is a format."""
    (ours, said), *earlier = results
    if not earlier:
        return Row(work, said)
    return Row(
        work, said, f"the earlier release: {earlier[0][1]}", ratio.format(ours / earlier[0][0])
    )
