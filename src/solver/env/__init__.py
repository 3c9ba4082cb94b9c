"""Many games at once as NumPy arrays, for training bots. See docs/env.md.

`solver.env.pettingzoo`, `solver.env.gymnasium` and `solver.env.sb3` wrap it for those libraries.
"""

from solver._env.encoding import VERSION, Encoding
from solver._env.vector import Step, VectorEnv

__all__ = ["VERSION", "Encoding", "Step", "VectorEnv"]

# Pickles name the module that is promised to stay.
for _class in Encoding, Step, VectorEnv:
    _class.__module__ = __name__
