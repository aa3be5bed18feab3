"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps finished, and the steps in all."""


def silent(_task: str, _done: int, _total: int) -> None:
    pass
