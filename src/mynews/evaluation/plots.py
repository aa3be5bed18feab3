"""Plots as plain data, and their drawing as SVG."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mynews.evaluation.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
GREY = "#888888"
_METADATA = ["Creator", "Date", "Format", "Type"]


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    reference: bool = False
    """A ceiling or a floor rather than a contender, so it is grey and dashed."""


@dataclass(frozen=True, slots=True)
class Lines:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]

    def draw(self, axes: "Axes") -> None:
        contenders = [series for series in self.series if not series.reference]
        references = [series for series in self.series if series.reference]
        for number, series in enumerate(contenders):
            marker = "osD^v"[number % 5] if len(series.x) <= 30 else ""
            colour = COLOURS[number % len(COLOURS)]
            axes.plot(series.x, series.y, color=colour, marker=marker, markersize=3.5)
        for number, series in enumerate(references):
            axes.plot(series.x, series.y, color=GREY, linestyle=["--", ":", "-."][number % 3])
        axes.set(title=self.title, xlabel=self.x_label, ylabel=self.y_label)
        axes.grid(axis="y")
        if all(isinstance(x, int) for series in self.series for x in series.x):
            axes.locator_params(axis="x", integer=True)

    def labels(self) -> list[str]:
        return [series.label for series in sorted(self.series, key=lambda s: s.reference)]


@dataclass(frozen=True, slots=True)
class Intervals:
    title: str
    estimates: dict[str, Estimate]

    def draw(self, axes: "Axes") -> None:
        for row, estimate in enumerate(self.estimates.values()):
            axes.hlines(row, estimate.low, estimate.high, color=COLOURS[0])
            axes.scatter(estimate.mean, row, color=COLOURS[0], s=16)
        axes.set_yticks(range(len(self.estimates)), list(self.estimates))
        axes.set(title=self.title, ylim=(len(self.estimates) - 0.5, -0.5))
        axes.grid(axis="x")

    def labels(self) -> list[str]:
        return []


@dataclass(frozen=True, slots=True)
class Plot:
    """Panels in rows. They share the first one's legend."""

    name: str
    """The name of its file, without `.svg`."""
    caption: str
    panels: Sequence[Lines | Intervals]
    same_scale: bool = False
    columns: int = 3

    def svg(self) -> str:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        style = {
            "svg.fonttype": "none",
            "svg.hashsalt": self.name,  # The same figures give the same file.
            "text.parse_math": False,  # A dollar sign in a name is only a dollar sign.
            "font.size": 9,
            "axes.titlesize": 10,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.color": "#e6e6e6",
            "axes.axisbelow": True,
        }
        columns = min(len(self.panels), self.columns)
        rows = -(-len(self.panels) // columns)
        with rc_context(style):  # type: ignore[arg-type]
            figure = Figure(
                figsize=(max(3.2 * columns, 5.5), 2.7 * rows + 0.4), layout="constrained"
            )
            for number, panel in enumerate(self.panels, start=1):
                first = figure.axes[0] if self.same_scale and figure.axes else None
                panel.draw(figure.add_subplot(rows, columns, number, sharey=first))
            if labels := self.panels[0].labels():
                lines, across = figure.axes[0].lines, min(len(labels), 2 * columns + 2)
                figure.legend(
                    lines, labels, loc="outside lower center", ncols=across, frameon=False
                )
            text = io.StringIO()
            figure.savefig(text, format="svg", metadata=dict.fromkeys(_METADATA))
        return "<svg" + text.getvalue().partition("<svg")[2]
