"""The callback by which long-running work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the task's name, the steps done, and the total steps."""


def silent(_task: str, _done: int, _total: int) -> None:
    pass
