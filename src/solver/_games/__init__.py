"""The games: one folder each, and the interfaces that a game implements.

`registry.GameDefinition` lists those interfaces, and is the place to start reading.
"""

import sys

from solver import _errors

sys.modules[f"{__name__}.errors"] = _errors  # for old pickles; see solver/_position.py
