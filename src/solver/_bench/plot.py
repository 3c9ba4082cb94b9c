"""Draws the results of `bench`: speed by threads, and win chance lost by time."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from solver._errors import InputError
from solver._plots import PlotFile

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PANEL_INCHES = 4.6, 3.3


class BenchPlot:
    """A picture file. Make it before measuring, since that checks that it can be drawn."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self._file = PlotFile(file)

    def draw(self, results: Mapping[str, dict[str, Any]]) -> None:
        """Writes a row of panels for each game. `results` is as for `save_bench`.

        Beside a suite's results, speed is drawn only if several thread counts were measured.
        """
        if not results:
            raise InputError("plot", "there are no results to draw")
        has_suite = any("suite" in figures for figures in results.values())
        threads = {run["threads"] for figures in results.values() for run in figures["runs"]}
        panels = [_draw_speed] if len(threads) > 1 or not has_suite else []
        panels += [_draw_quality] if has_suite else []
        width, height = PANEL_INCHES
        with self._file.figure(width * len(panels), height * len(results)) as figure:
            grid = figure.subplots(len(results), len(panels), squeeze=False)
            for row, (game, figures) in zip(grid, results.items(), strict=True):
                for axes, draw_panel in zip(row, panels, strict=True):
                    draw_panel(axes, figures)
                    axes.set_title(f"{game} (busy machine)" if figures["busy"] else game)
                    axes.set_ylim(bottom=0)
                    axes.grid(alpha=0.3)


def _draw_speed(axes: "Axes", figures: dict[str, Any]) -> None:
    runs = figures["runs"]
    _draw_curves(
        axes,
        runs,
        label=lambda run: f"{run['searcher']}, {run['nodes']:,} nodes",
        x=lambda run: run["threads"],
        y_key="nodes_per_s",
        y_scale=1e-6,
    )
    axes.set_xticks(sorted({run["threads"] for run in runs}))
    axes.set(xlabel="threads", ylabel="million nodes a second")


def _draw_quality(axes: "Axes", figures: dict[str, Any]) -> None:
    def label(row: dict[str, Any]) -> str:
        threads = f", {row['threads']} threads" if row["threads"] > 1 else ""
        return f"{row['searcher']}{threads}"

    rows = figures["suite"]["results"] if "suite" in figures else []
    _draw_curves(axes, rows, label, x=lambda row: 1000 * row["seconds"], y_key="loss", y_scale=100)
    axes.set(xscale="log", xlabel="milliseconds a move", ylabel="win chance lost, in points")
    axes.xaxis.set_major_formatter("{x:g}")


def _draw_curves(
    axes: "Axes",
    rows: Sequence[dict[str, Any]],
    label: Callable[[dict[str, Any]], str],
    x: Callable[[dict[str, Any]], float],
    y_key: str,
    y_scale: float,
) -> None:
    """A line through the rows of each label, with their 95% intervals."""
    for name in dict.fromkeys(map(label, rows)):
        points = [row for row in rows if label(row) == name]
        values = [y_scale * row[y_key] for row in points]
        errors = [
            [0 if row[end] is None else y_scale * abs(row[end] - row[y_key]) for row in points]
            for end in ("low", "high")
        ]
        text = name.replace("$", r"\$")  # Matplotlib reads text between dollar signs as a formula
        axes.errorbar(list(map(x, points)), values, errors, marker="o", capsize=3, label=text)
    if rows:
        axes.legend(fontsize="small")
