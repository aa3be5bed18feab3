"""The errors that MyNews raises on purpose. Each message is written for the user to read."""


class MyNewsError(Exception):
    """Base of every error that MyNews raises on purpose."""


class InputError(MyNewsError):
    """A file, record or argument that cannot be used. The message names the place and cause."""


class LimitError(InputError):
    """Input past a stated limit."""


class NotFoundError(MyNewsError):
    """No such article, feed, user or interest, or none that this reader may see."""


class AccessError(MyNewsError):
    """A wrong or missing password, key or token."""


class ThrottledError(MyNewsError):
    """Too many attempts or requests in too short a time."""


class SetupError(MyNewsError):
    """The install lacks a model, an optional dependency or a valid setting."""


class StoreError(MyNewsError):
    """The database cannot be used: locked, full, damaged, unreachable or too new."""


def missing_extra(need: str, extra: str) -> SetupError:
    """The error for an optional dependency that is not installed.

    `need` is the feature that needs it, such as "PostgreSQL".
    """
    command = f"pip install '.[{extra}]'"
    return SetupError(f"{need} needs an extra. In the project's folder, run: {command}")
