"""Gradient descent on the pool of self-play."""

from copy import deepcopy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from solver._engine.networks.weights import Weights
from solver._errors import InputError
from solver._games.contract import Game
from solver._train.model import VALUE_WEIGHT, Model, widest_sum
from solver._train.samples import Batch, Pool
from solver._train.symmetry import Symmetry

BATCH = 4096
FEWEST_STEPS = 40  # a small round takes smaller batches instead
WARM_UP = 60  # steps
DECAY = 0.5  # of the first layer, which would otherwise learn games by heart
AVERAGE_EVERY = 4  # steps
AVERAGE_OVER = 200  # steps
EXCESS = 0.05  # the weight of that loss
SAFE_SUM = 24_000  # of the 32,767 that 16 bits hold; the rest is for positions that were not seen


class Fitter:
    """What it exports is a running average of the weights, which plays better than the last."""

    def __init__(self, game: Game, width: int, start: Weights | None, seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # self-play has the cores
        for kind in np.float32, np.float64:
            np.finfo(kind)  # NumPy 1 warns if it first looks at them after the next line
        torch.set_flush_denormal(True)  # unused rows decay into them, and they are very slow
        self._model = Model(game.rules, width)
        self._symmetry = Symmetry(game)
        if start is not None:
            self._model.restore(start.fitted(game).layers)
        self._average = deepcopy(self._model)
        rows = self._model.rows.parts
        others = [weights for weights in self._model.parameters() if weights is not rows]
        fused = torch.__version__ >= "2.4"  # Intel Macs have only 2.2
        self._optimiser = torch.optim.AdamW(others, betas=(0.9, 0.99), eps=1e-6, fused=fused)
        self._optimiser.add_param_group({"params": [rows], "weight_decay": DECAY})
        self._steps = 0
        self._seen: Batch | None = None

    def fit(
        self, pool: Pool, samples: int, rate: float, rng: np.random.Generator, taught: float = 1.0
    ) -> tuple[float, float]:
        """Returns the mean losses of the value and the policy.

        `taught` is the share of decisions with a policy target. Their weight makes up for only part
        of their rarity, since all of it would let their noise drown the value.
        """
        size = min(BATCH, max(samples // FEWEST_STEPS, 64))
        losses = []
        if not self._steps:
            usual = self._symmetry.turned(pool.encode(pool.draw(4 * size, rng)), rng)
            self._model.centre(usual)
            self._average.centre(usual)
        for batch in pool.batches(pool.draw(samples, rng), size, rng):
            self._steps += 1
            for group in self._optimiser.param_groups:
                group["lr"] = rate * min(self._steps / WARM_UP, 1)
            self._seen = self._symmetry.turned(pool.encode(batch), rng)
            value, policy, excess = self._model.losses(self._seen)
            self._optimiser.zero_grad()
            torch.autograd.backward(VALUE_WEIGHT * value + policy / taught**0.5 + EXCESS * excess)
            self._optimiser.step()
            losses.append((value.item(), policy.item() / taught))
            if self._steps % AVERAGE_EVERY == 0:
                self._blend(AVERAGE_EVERY / min(AVERAGE_EVERY + self._steps / 8, AVERAGE_OVER))
        mean = np.mean(losses, axis=0)
        return float(mean[0]), float(mean[1])

    def layers(self) -> dict[str, NDArray[Any]]:
        """Refused if the core's 16-bit sums come near to wrapping."""
        layers = self._average.quantised()
        if self._seen is not None and (widest := widest_sum(layers, self._seen)) > SAFE_SUM:
            raise InputError(
                "rate",
                f"the network's sums have grown to {widest:,}, and could overflow; "
                "the last round is kept, so go on with a lower rate",
            )
        return layers

    @torch.no_grad()
    def _blend(self, weight: float) -> None:
        for mean, new in zip(self._average.parameters(), self._model.parameters(), strict=True):
            mean.lerp_(new, weight)
