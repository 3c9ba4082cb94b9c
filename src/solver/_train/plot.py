"""The plot of strength against time."""

import io
from pathlib import Path

from matplotlib.figure import Figure

from solver._files import write_atomically
from solver._train.folder import Run


def plot_strength(run: Run, path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    kept = [(0.0, 0.0), *((t.seconds / 60, t.elo) for t in run.trials if t.kept)]
    axes.plot(*zip(*kept, strict=True), marker="o", label="best so far")
    if dropped := [(t.seconds / 60, t.elo) for t in run.trials if not t.kept]:
        axes.plot(*zip(*dropped, strict=True), "x", label="lost to the best")
    axes.set(title=run.plan.game, xlabel="minutes", ylabel="Elo gained, summed over matches")
    axes.grid(alpha=0.3)
    axes.legend()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    write_atomically(path, image.getvalue())
