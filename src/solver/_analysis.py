"""Old pickles name `solver._analysis.report`. The module `_position` serves them all."""

import sys

from solver import _position

sys.modules[f"{__name__}.report"] = _position
