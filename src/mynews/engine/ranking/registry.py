"""An engine's rankers by name, with what each has learned.

The engine trains copies, and never the objects that it was given. Each account has copies of its
own, which learn from its reads alone, so that no ranker can leak one account's reads to another.
"""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from mynews.engine.archive import State, UnusableStateError
from mynews.engine.ranking.ranker import Ranker, Request
from mynews.errors import InputError, SetupError


class MissingRankerStateError(UnusableStateError):
    """The checkpoint was made without this learning ranker, or with another version of it."""


def check_ranker(name: str, ranker: object) -> None:
    needed = ["reason", "score", *(["state", "load"] if hasattr(ranker, "learn") else [])]
    if isinstance(ranker, type):
        raise SetupError(f"The ranker {name!r} is a class. Pass an instance: {ranker.__name__}().")
    if missing := [member for member in needed if not hasattr(ranker, member)]:
        raise SetupError(
            f"The ranker {name!r} has no `{missing[0]}`. It needs {', '.join(needed)}."
        )


def unknown_ranker(name: str, known: Iterable[str]) -> InputError:
    return InputError(f"There is no ranker {name!r}. Choose from {', '.join(known)}.")


class Rankers:
    def __init__(self, rankers: Mapping[str, Ranker]) -> None:
        for name, ranker in rankers.items():
            check_ranker(name, ranker)
        self._untrained: dict[str, Any] = dict(rankers)
        self._trained: dict[str, Any] = {
            name: deepcopy(ranker) for name, ranker in rankers.items() if hasattr(ranker, "learn")
        }

    def for_request(self, name: str, request: Request) -> tuple[Ranker, Request]:
        """The copy of a ranker that serves this request, and the request with its `user_state`."""
        if name not in self._untrained:
            raise unknown_ranker(name, self._untrained)
        if name not in self._trained:
            return self._untrained[name], request
        key, reader = self._key(name), request.reader
        request = replace(request, user_state=reader.ranker_states.get(key, {}))
        if not request.k_anonymous:
            return self._trained[name], request
        if isinstance(saved := reader.own_rankers.get(key), dict):
            reader.own_rankers[key] = self._loaded(name, saved)
        own: Any = reader.own_rankers.get(key, self._untrained[name])
        return own, request

    def for_training(self, request: Request) -> Iterator[tuple[str, Any, Request]]:
        """As `for_request`, for each ranker that learns."""
        reader = request.reader
        for name in self._trained:
            key = self._key(name)
            reader.ranker_states.setdefault(key, {})
            if request.k_anonymous and key not in reader.own_rankers:
                reader.own_rankers[key] = deepcopy(self._untrained[name])
            yield name, *self.for_request(name, request)

    def state(self) -> State:
        return {self._key(name): deepcopy(ranker.state()) for name, ranker in self._trained.items()}

    def load(self, state: State) -> None:
        for name in self._trained:
            if self._key(name) not in state:
                raise MissingRankerStateError(name)
            self._trained[name] = self._loaded(name, state[self._key(name)])

    def _loaded(self, name: str, state: State) -> Any:
        ranker = deepcopy(self._untrained[name])
        try:
            ranker.load(state)
        except Exception as error:
            raise MissingRankerStateError(name) from error
        return ranker

    def _key(self, name: str) -> str:
        """The class is part of it, so that a ranker never loads what another saved."""
        return f"{name} {type(self._untrained[name]).__name__}"
