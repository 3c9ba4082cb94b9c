"""Picture files that Matplotlib draws. Matplotlib is optional, and imported only to draw."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from solver._errors import InputError
from solver._files import write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = ".png", ".svg", ".pdf"


class PlotFile:
    """Checks at once that the picture can be made, so that no long run ends in that error."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self._path = Path(file)
        if self._path.suffix.lower() not in SUFFIXES:
            raise InputError("plot", f"give a file name that ends in one of {', '.join(SUFFIXES)}")
        if not self._path.absolute().parent.is_dir():
            raise InputError("its folder does not exist", source=file)
        if self._path.is_dir():
            raise InputError("this is a folder; give a file name", source=file)
        if not find_spec("matplotlib"):
            raise InputError("plot", "it needs Matplotlib; run pip install matplotlib")

    @contextmanager
    def figure(self, width: float, height: float) -> Iterator["Figure"]:
        """An empty figure of that size in inches, which is written when the block ends."""
        from matplotlib.figure import Figure

        figure, image = Figure(figsize=(width, height), layout="constrained"), io.BytesIO()
        yield figure
        figure.savefig(image, format=self._path.suffix[1:].lower(), dpi=110)
        write_atomically(self._path, image.getvalue())
