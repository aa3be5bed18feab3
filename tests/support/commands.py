"""The `mynews` command, run as users run it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "mynews"]


def environment(settings):
    return os.environ | {
        "MYNEWS_HOME": str(settings.home),
        "MYNEWS_DATABASE_URL": settings.database_url,
        "MYNEWS_ENCODER": settings.encoder,
        "MYNEWS_FETCH_ALLOW": ",".join(settings.fetch_allow),
    }


def run(settings, *arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    options |= {"capture_output": True, "text": True, "env": environment(settings)}
    return subprocess.run(command, **options)


def run_json(settings, *arguments):
    finished = run(settings, *arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@contextmanager
def started(settings, *arguments):
    """Start `serve` or `demo` on a free port, and yield the process and its address."""
    command = [*COMMAND, *arguments, "--port", "0"]
    options = {"stderr": subprocess.PIPE, "text": True, "env": environment(settings)}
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
