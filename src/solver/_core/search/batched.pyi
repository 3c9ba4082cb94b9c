from collections.abc import Callable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from solver._core.env.encoder import Encoder
from solver._core.eval.evaluator import Evaluator
from solver._core.rules import Rules
from solver._core.search.mcts import CONSTANTS as CONSTANTS
from solver._core.search.mcts import Tree

MIN_TREE_BYTES: int

@final
class FunctionEvaluator(Evaluator):
    def __new__(
        cls,
        rules: Rules,
        encoder: Encoder,
        function: Callable[[NDArray[np.uint8], NDArray[np.bool_]], NDArray[np.float32]],
    ) -> Self: ...
    def forget(self) -> None: ...
    def check(self) -> None: ...

@final
class Rehearsal(Evaluator): ...

@final
class BatchedTree(Tree): ...

def root_priors(tree: Tree) -> list[float]: ...
