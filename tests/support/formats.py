"""The databases that released formats saved."""

import gzip
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "store" / "formats"


def unpack(name, file):
    file.write_bytes(gzip.decompress((FOLDER / f"{name}.db.gz").read_bytes()))
    return file
