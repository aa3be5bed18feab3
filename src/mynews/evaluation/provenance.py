"""What a result was made with, so that it can be made again."""

import platform
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Self

from mynews.settings import Settings
from mynews.sources.models.encoders import pinned_revision
from mynews.sources.strings import storable

_LIBRARIES = ("numpy", "scipy", "onnxruntime")


@dataclass(frozen=True, slots=True)
class Provenance:
    command: str
    version: str
    encoder: str
    encoder_revision: str | None
    taxonomy: str | None
    """None is the built-in one."""
    environment: dict[str, str]

    @classmethod
    def of(cls, arguments: Sequence[str], settings: Settings) -> Self:
        return cls(
            storable(shlex.join(["mynews", *arguments])),
            version("mynews"),
            settings.encoder,
            pinned_revision(settings.encoder),
            str(settings.taxonomy) if settings.taxonomy else None,
            {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        )

    def record(self) -> dict[str, object]:
        return asdict(self)

    def lines(self) -> list[str]:
        revision = f", revision {self.encoder_revision}" if self.encoder_revision else ""
        environment = ", ".join(f"{name} {number}" for name, number in self.environment.items())
        return [
            f"Command: {self.command}",
            f"Version: MyNews {self.version}, on {environment}",
            f"Encoder: {self.encoder}{revision}",
            *([f"Taxonomy: {self.taxonomy}"] if self.taxonomy else []),
        ]
