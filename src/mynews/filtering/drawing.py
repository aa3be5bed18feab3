"""A context map as a picture: each unit with its words, shaded by how far it is covered."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path

from mynews.domain.interests import MapUnit
from mynews.errors import InputError
from mynews.sources.strings import shorten

FORMATS = (".svg", ".png", ".pdf")


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(FORMATS)}")


def draw_map(units: Sequence[MapUnit], path: Path) -> None:
    """Write the picture in the format that its name gives."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check_picture_name(path)
    side = math.isqrt(len(units))
    covered = [[1 - unit.interest for unit in units[row * side :][:side]] for row in range(side)]
    inches = max(4.5, 0.95 * side)
    # Text stays text in an SVG, so the viewer's own fonts show any script.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "map", "text.parse_math": False}):
        figure = Figure(figsize=(inches, 0.72 * inches + 0.7), layout="constrained")
        axes = figure.add_subplot()
        cells = axes.pcolormesh(covered, cmap="Blues", vmin=-0.15, vmax=1.3, edgecolors="white")
        axes.set(xlim=(0, side), ylim=(side, 0))
        axes.set_axis_off()
        for unit in units:
            axes.text(
                unit.column + 0.5,
                unit.row + 0.5,
                "\n".join(shorten(word, 14) for word in unit.words),
                color="white" if unit.interest < 0.3 else "black",
                size=8 if side > 5 else 11,
                ha="center",
                va="center",
            )
        scale = figure.colorbar(cells, location="bottom", shrink=0.6, aspect=35, pad=0.02)
        scale.ax.set_xlim(0, 1)
        scale.set_ticks([0, 1], labels=["open", "just covered"])
        try:
            with warnings.catch_warnings():
                if path.suffix.lower() == ".svg":
                    warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
                figure.savefig(path, dpi=150)
        except OSError as error:
            raise InputError(f"{path}: cannot write the picture: {error.strerror}") from None
