"""An engine for Splendor, Lions of Lydia and City of Glass."""

from importlib import import_module
from typing import TYPE_CHECKING

from solver._errors import IllegalMoveError, InputError, NotationError

__version__ = "0.1.0"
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
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'solver' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return found

    def __dir__():
        return list(__all__)
