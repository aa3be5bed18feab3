"""Sets MyNews up in .venv beside this file, at the pinned versions, and then runs it.

python3 run.py demo     or any other mynews command
python3 run.py test     the tests; further arguments go to pytest
python3 run.py check    ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def install(target: str) -> None:
    """Install `target`, unless that was done since the requirements last changed."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted + target.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    call("python", "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", target)
    stamp.touch()


def call(program: str, *arguments: str) -> None:
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("MyNews needs Python 3.11 or later.")
    command = arguments[0] if arguments else ""
    install(".[dev]" if command in ("test", "check") else ".")
    if command == "test":
        call("pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:])
    elif command == "check":
        for check in CHECKS:
            call(*check)
    elif os.name == "nt":
        sys.exit(subprocess.call([PROGRAMS / "mynews", *arguments]))
    else:
        os.execv(PROGRAMS / "mynews", ["mynews", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
