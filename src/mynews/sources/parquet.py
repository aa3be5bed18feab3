"""Reading Parquet files, a batch of rows at a time. It needs the `parquet` extra."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mynews.errors import InputError, missing_extra
from mynews.sources.strings import quoted

SIGNATURE = b"PAR1"
_BATCH_ROWS = 2_000


def column_names(path: Path) -> list[str]:
    with _opened(path) as file:
        return list(file.schema_arrow.names)


def unpacked_bytes(path: Path, columns: Sequence[str]) -> int:
    """About what the columns take once decompressed, by the file's own account."""
    with _opened(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        chunks = (group.column(place) for group in groups for place in range(group.num_columns))
        # A repeated value is stored in next to no space, but takes a pointer in memory.
        return sum(
            max(chunk.total_uncompressed_size, 8 * chunk.num_values)
            for chunk in chunks
            if chunk.path_in_schema.partition(".")[0] in columns
        )


def parquet_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each row's number from 1, and its values in these columns."""
    with _opened(path) as file:
        names, number = file.schema_arrow.names, 1
        if missing := [name for name in columns if name not in names]:
            raise InputError(f"it has no column {missing[0]}, only {quoted(', '.join(names))}")
        for batch in file.iter_batches(_BATCH_ROWS, columns=list(columns), use_threads=False):
            values = [_values(batch[name]) for name in columns]
            yield from enumerate(zip(*values, strict=True), number)
            number += len(batch)


def _values(column: Any) -> list[Any]:
    """Python has no nanoseconds, in which pandas and Spark write times."""
    import pyarrow as pa

    def in_microseconds(kind: Any) -> Any:
        if pa.types.is_list(kind) or pa.types.is_large_list(kind):
            return pa.large_list(in_microseconds(kind.value_type))
        return pa.timestamp("us", kind.tz) if pa.types.is_timestamp(kind) else kind

    return list(column.cast(in_microseconds(column.type), safe=False).to_pylist())


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    if find_spec("pyarrow") is None:
        raise missing_extra("Parquet", "parquet")
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as stream:
        try:
            yield ParquetFile(stream)
        except (ArrowException, OverflowError, UnicodeDecodeError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot be read as Parquet: {cause}") from None
