"""Watches a command and all its child processes from outside, with strace."""

import os
import re
import shutil
from pathlib import Path

import pytest

_ADDRESS = re.compile(r"sin6?_port=htons\((\d+)\).*?\"([0-9a-f.:]+)\"|sun_path=@?\"([^\"]*)\"")
_IDENTIFIER = re.compile(r'"([^"]*(?:device|machine)[-_]?id)"', re.IGNORECASE)
# The C library asks this local cache for the user's name.
_NAME_CACHE = "/var/run/nscd/socket"


class Trace:
    def __init__(self, log: Path):
        if shutil.which("strace") is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("strace is not installed")
        self._log = log
        calls = "connect,sendto,sendmsg,sendmmsg,%file"
        self.prefix = ["strace", "-DfA", "--seccomp-bpf", f"--trace={calls}", f"--output={log}"]
        """Put before a command. The process that starts is the command's own, not strace."""

    def contacted(self) -> set[str]:
        """Each host:port or socket file that a process tried to reach, name servers included."""
        found = _ADDRESS.findall(self._log.read_text())
        return {path or f"{host}:{port}" for port, host, path in found} - {_NAME_CACHE}

    def identifier_files(self) -> set[str]:
        """Each file named as a device's id that a process looked for, read or wrote."""
        return set(_IDENTIFIER.findall(self._log.read_text()))

    def opened(self, name: str) -> bool:
        return name in self._log.read_text()
