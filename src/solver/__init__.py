"""An engine for Splendor, Lions of Lydia and City of Glass."""

from importlib import import_module
from typing import TYPE_CHECKING

from solver._errors import IllegalMoveError, InputError, NotationError

__all__ = [
    "Analysis",
    "IllegalMoveError",
    "InputError",
    "Move",
    "NotationError",
    "Position",
    "__version__",
    "analyse",
    "new",
    "parse",
]

# Each name is imported on first use, so that the command starts quickly.
_HOMES = {
    "Analysis": "solver._analysis.report",
    "Move": "solver._position",
    "Position": "solver._position",
    "analyse": "solver._analysis.run",
    "new": "solver._position",
    "parse": "solver._position",
}

if TYPE_CHECKING:
    from solver._analysis.report import Analysis
    from solver._analysis.run import analyse
    from solver._position import Move, Position, new, parse

    __version__: str
else:

    def __getattr__(name):
        if name == "__version__":
            found = import_module("importlib.metadata").version("splendor-solver")
        elif name in _HOMES:
            found = getattr(import_module(_HOMES[name]), name)
        else:
            raise AttributeError(f"module 'solver' has no attribute {name!r}")
        globals()[name] = found
        return found

    def __dir__():
        return list(__all__)
