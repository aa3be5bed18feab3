"""Reads a taxonomy from a TOML file."""

import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.stories.categories import Category, Taxonomy
from mynews.engine.text.encoder import Encoder
from mynews.errors import InputError
from mynews.limits import NAME_CHARACTERS
from mynews.sources.models.cache import cached


class _Description(msgspec.Struct, forbid_unknown_fields=True):
    examples: tuple[str, ...] = ()
    words: str | tuple[str, ...] = ""
    sections: tuple[str, ...] = ()


def load_taxonomy(path: Path | None = None) -> Taxonomy:
    """The taxonomy in the file, or the built-in one."""
    source = path or files("mynews") / "data" / "taxonomy.toml"
    try:
        return _taxonomy(tomllib.loads(source.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"{source}: cannot read the taxonomy: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{source}: the taxonomy must be saved as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: {error}") from error


def _taxonomy(tables: dict[str, Any]) -> Taxonomy:
    fallback = tables.pop("fallback", "general")
    if not isinstance(fallback, str) or not 0 < len(fallback) <= NAME_CHARACTERS:
        raise ValueError('fallback must be the name of a category, such as "general"')
    categories = tuple(c for name, table in tables.items() for c in _categories((name,), table))
    if not categories:
        raise ValueError("there are no categories; each is a table, such as [sport.tennis]")
    return Taxonomy(categories, fallback, _encode_once)


def _categories(names: tuple[str, ...], table: object) -> Iterator[Category]:
    """The category that a table describes, then those beneath it."""
    path, heading = "/".join(names), f"[{'.'.join(names)}]"
    if not isinstance(table, dict):
        raise ValueError(f"{path} must be a table, written {heading}")
    if len(names) > 2:
        raise ValueError(f"{heading}: a taxonomy has at most two levels")
    if not names[-1].strip() or "/" in names[-1] or len(path) > NAME_CHARACTERS:
        raise ValueError(f"{heading}: a name has 1 to {NAME_CHARACTERS} characters, and no slash")
    children = {name: value for name, value in table.items() if isinstance(value, dict)}
    try:
        own = msgspec.convert({k: v for k, v in table.items() if k not in children}, _Description)
    except msgspec.ValidationError as error:
        raise ValueError(f"{heading}: {error}") from error
    words = own.words if isinstance(own.words, str) else " ".join(own.words)
    yield Category(path, own.examples, words, own.sections)
    for name, child in children.items():
        yield from _categories((*names, name), child)


def _encode_once(encoder: Encoder, examples: Sequence[str]) -> Floats:
    """The examples' vectors, kept on disk because making them takes a second or more."""
    # The key includes one newly encoded vector, to tell apart two models with the same name.
    key = [encoder.name, encoder.encode(examples[:1]).tobytes(), list(examples)]
    content = cached("examples", key, lambda: encoder.encode(examples).tobytes())
    return np.frombuffer(content, np.float32).reshape(len(examples), encoder.dimensions)
