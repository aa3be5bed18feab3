"""The `mynews` command, run as users run it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

COMMAND = [sys.executable, "-m", "mynews"]


def environment(settings, variables=None):
    return (
        os.environ
        | (variables or {})
        | {
            "MYNEWS_HOME": str(settings.home),
            "MYNEWS_DATABASE_URL": settings.database_url,
            "MYNEWS_ENCODER": settings.encoder,
            "MYNEWS_FETCH_ALLOW": ",".join(settings.fetch_allow),
        }
    )


def run(settings, *arguments, variables=None, **options):
    command = [*COMMAND, *map(str, arguments)]
    options |= {"capture_output": True, "text": True, "env": environment(settings, variables)}
    return subprocess.run(command, **options)


def run_json(settings, *arguments):
    finished = run(settings, *arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@contextmanager
def started(settings, *arguments, variables=None):
    """Start `serve` or `demo` on a free port, and yield the process and its address."""
    command = [*COMMAND, *arguments, "--port", "0"]
    options = {"stderr": subprocess.PIPE, "text": True, "env": environment(settings, variables)}
    with subprocess.Popen(command, **options) as process:
        try:
            said = ""
            while not (address := re.search(r" is at (http://\S+)", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield process, address[1]
        finally:
            process.terminate()


def workers_of(server):
    """The running workers of a `serve --workers` process, the oldest first."""
    workers = []
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.Error):
            if "--multiprocessing-fork" in child.cmdline():
                workers.append(child)
    return sorted(workers, key=lambda worker: worker.pid)
