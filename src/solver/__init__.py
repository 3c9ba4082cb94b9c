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
    "Analysis": "solver._engine.report",
    "Move": "solver._model.position",
    "Position": "solver._model.position",
    "analyse": "solver._engine.run",
    "new": "solver._model.position",
    "parse": "solver._formats.records",
}

if TYPE_CHECKING:
    from solver._engine.report import Analysis
    from solver._engine.run import analyse
    from solver._formats.records import parse
    from solver._model.position import Move, Position, new
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'solver' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return found

    def __dir__():
        return list(__all__)
