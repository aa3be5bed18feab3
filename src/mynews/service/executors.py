"""Executors for batch work: a local process pool, or a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.util import find_spec

from loky import ProcessPoolExecutor

from mynews.errors import SetupError, missing_extra


@contextmanager
def open_executor(scheduler: str | None = None) -> Iterator[Executor]:
    """A local executor, or the Dask `scheduler`'s, which reruns a task whose worker dies."""
    if scheduler is None:
        with ProcessPoolExecutor(env={"OPENBLAS_NUM_THREADS": "1"}) as executor:
            yield executor
        return
    if find_spec("distributed") is None:
        raise missing_extra("A cluster", "cluster")
    from distributed import Client

    try:
        client = Client(scheduler, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SetupError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
