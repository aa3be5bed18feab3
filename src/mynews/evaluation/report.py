"""A report: sections of text, tables and plots, written as one self-contained HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mynews.errors import InputError
from mynews.evaluation.intervals import Estimate
from mynews.evaluation.plots import Plot

Cell = str | int | float | Estimate


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in self.rows]

    def lines(self) -> list[str]:
        """The table in aligned plain text."""
        rows = [list(self.header), *self.texts()]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        return [
            "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows
        ]


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    blocks: Sequence[str | Table | Plot]
    """A string is a paragraph of plain text."""


def write_report(
    folder: Path, title: str, sections: Sequence[Section], provenance: Sequence[str] = ()
) -> Path:
    """Write `report.html`, and beside it each plot as a file for use elsewhere."""
    from jinja2 import Environment, PackageLoader

    blocks = [block for section in sections for block in section.blocks]
    drawings = {block.name: block.svg() for block in blocks if isinstance(block, Plot)}
    templates = Environment(loader=PackageLoader("mynews.evaluation", "."), autoescape=True)
    page = templates.get_template("report.html").render(
        title=title, sections=sections, drawings=drawings, provenance=provenance
    )
    path = folder / "report.html"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, drawing in drawings.items():
            (folder / f"{name}.svg").write_text(drawing, encoding="utf-8")
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder}: cannot write the report: {error.strerror}") from error
    return path


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
