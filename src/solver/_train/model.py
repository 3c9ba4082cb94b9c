"""The network in PyTorch, its quantisation to what the core runs, and its optimiser."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from solver._core.rules import Rules
from solver._core.search.selfplay import transpose
from solver._engine.networks import Weights
from solver._errors import InputError
from solver._games.game import Game
from solver._train.samples import Batch, ReplayBuffer, Symmetry

# These must match kernels.h and network.pyx.
BLOCK, HEAD, OUTPUTS = 128, 32, 6
ROW_ONE, HIDDEN_ONE, UNIT_CEILING = 1024, 128, 8.0
ROW_LIMIT = 8.0  # so that the sum of three rows fits in 16 bits
FREE_SUM = 16.0  # sums beyond this, half the 16-bit range, are penalised

SOLVER_STEPS = 30
EPSILON = 1e-12  # avoids dividing by zero once the residual has vanished
VALUE_WEIGHT = 8.0  # targets from search are close to predictions, so the value's gradient is small

BATCH = 4096
MIN_STEPS = 40  # a small round uses smaller batches, to get this many steps
WARM_UP = 60  # steps over which the learning rate rises
AVERAGE_EVERY = 4  # steps
OVERFLOW_WEIGHT = 0.05  # the weight of the penalty on large first-layer sums
SAFE_SUM = 24_000  # of the 32,767 that 16 bits hold; the rest is headroom for unseen positions


class Memory(NamedTuple):
    """How long fitting remembers earlier games."""

    weight_decay: float  # of the first layer, which would otherwise memorise single games
    average_part: float  # the exported weights are a mean over this part of the steps so far,
    average_limit: int  # and over at most this many


# A new network improves so fast that old weights only hold it back. A trained one improves slowly,
# and each step mostly moves it at random, which a long average cancels.
SHORT_MEMORY, LONG_MEMORY = Memory(0.5, 1 / 8, 200), Memory(0.25, 1 / 4, 2000)


class Bags:
    """A sparse 0/1 matrix in CSR form: for each bag, the rows of a table that it sums."""

    def __init__(self, rows: NDArray[np.int32], starts: NDArray[np.int32]) -> None:
        self.rows, self.starts = rows, starts

    def sum(self, table: Tensor) -> Tensor:
        rows, starts = torch.from_numpy(self.rows), torch.from_numpy(self.starts)
        return functional.embedding_bag(rows, table, starts, mode="sum", include_last_offset=True)


class SumRows(torch.autograd.Function):
    """An embedding bag whose gradient is the transposed sum, many times faster than PyTorch's."""

    @staticmethod
    def forward(context: Any, table: Tensor, bags: Bags) -> Tensor:
        context.bags, context.size = bags, len(table)
        return bags.sum(table.detach())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        bags = Bags(*transpose(context.bags.rows, context.bags.starts, context.size))
        return bags.sum(gradients[0].contiguous()), None


def sum_rows(table: Tensor, bags: Bags) -> Tensor:
    summed: Tensor = SumRows.apply(table, bags)  # type: ignore[no-untyped-call]
    return summed


class FactorisedRows(nn.Module):
    """Factorised features, as in NNUE: a feature's row is its own plus some shared rows.

    Rows are shared along the axes of the feature's block, so rare features learn from similar ones.
    Only the sums are exported to the core.
    """

    def __init__(self, blocks: Sequence[tuple[str, tuple[int, ...]]], width: int) -> None:
        super().__init__()
        self.size = count = sum(prod(shape) for _, shape in blocks)
        rows, lengths, start = [], [], 0
        for _, shape in blocks:
            places = np.indices(shape).reshape(len(shape), -1)
            columns = [start + np.arange(prod(shape))]
            for kept in _shared_axes(len(shape)):
                sizes = [shape[axis] for axis in kept]
                columns.append(count + np.ravel_multi_index(tuple(places[list(kept)]), sizes))
                count += prod(sizes)
            rows.append(np.stack(columns, axis=1).ravel())
            lengths += [len(columns)] * prod(shape)
            start += prod(shape)
        starts = np.cumsum([0, *lengths])
        self.bags = Bags(np.concatenate(rows).astype(np.int32), starts.astype(np.int32))
        self.parts = nn.Parameter(torch.randn(count, width) * 0.005)

    def forward(self) -> Tensor:
        return sum_rows(self.parts, self.bags)

    def assign(self, table: Tensor) -> None:
        """Sets the parameters to the minimum-norm ones that sum to `table`, by conjugate gradients.

        If a rare feature's weights were all put in its own row, weight decay would soon erase them.
        Rows past the end of `table`, of features that the game has gained since, become zero.
        """
        table = functional.pad(table, (0, 0, 0, self.size - len(table)))
        users = Bags(*transpose(self.bags.rows, self.bags.starts, len(self.parts)))
        parts, residual, direction = self.parts.data.zero_(), table.clone(), table.clone()
        for _ in range(SOLVER_STEPS):
            spread, size = users.sum(direction), residual.square().sum(0)
            step_size = size / (spread.square().sum(0) + EPSILON)
            parts += step_size * spread
            residual -= step_size * self.bags.sum(spread)
            direction = residual + residual.square().sum(0) / (size + EPSILON) * direction
        parts[: self.size] += table - self.bags.sum(parts)


def _shared_axes(axes: int) -> list[tuple[int, ...]]:
    """The sets of axes that index shared rows: all but one, and the first (the seat) with one."""
    if axes < 3:
        return [(axis,) for axis in range(axes if axes > 1 else 0)]
    kept = {*combinations(range(axes), axes - 1), *((0, axis) for axis in range(1, axes))}
    return sorted(kept)


class Model(nn.Module):
    def __init__(self, rules: Rules, width: int) -> None:
        super().__init__()
        self.rows = FactorisedRows(rules.feature_blocks, width)
        self.bias = nn.Parameter(torch.full((width,), 0.3))
        self.feature_means = torch.zeros(self.rows.size)  # how often each feature is active
        self.second = nn.Linear(width // 2, 2 * HEAD)
        self.value = nn.Parameter(torch.randn(OUTPUTS, HEAD) * 0.1)
        self.policy = FactorisedRows(rules.step_blocks, HEAD)
        self.second.bias.data.fill_(0.2)
        # Each head's first unit is always 1, which gives its rows a bias.
        self.constant = (torch.arange(2 * HEAD) % HEAD == 0).float()

    @torch.no_grad()
    def centre(self, batch: Batch) -> None:
        """Centres the inputs on their means in this batch, without changing the outputs.

        Without centring, a hundred active rows all move the same way at each step, and half the
        units die.
        """
        counts = np.bincount(batch.features, minlength=self.rows.size)
        usual = torch.from_numpy(counts / len(batch.values)).float()
        self.bias.add_((usual - self.feature_means) @ self.rows())
        self.feature_means = usual

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits of each sample's outputs, and of each step."""
        return self._heads(self._sums(batch), batch)

    def _sums(self, batch: Batch) -> Tensor:
        rows = self.rows()
        centre: Tensor = self.bias - self.feature_means @ rows
        return sum_rows(rows, Bags(batch.features, batch.starts)) + centre

    def _heads(self, sums: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        first, second = functional.hardtanh(sums, 0, 1).view(len(sums), -1, 2, BLOCK // 2).unbind(2)
        units = functional.hardtanh(self.second((first * second).flatten(1)), 0, UNIT_CEILING)
        for_value, for_policy = torch.lerp(units, self.constant, self.constant).chunk(2, dim=1)
        starts = np.arange(0, len(batch.step_features) + 1, 3, dtype=np.int32)
        steps = sum_rows(self.policy(), Bags(batch.step_features, starts))
        owners = Bags(batch.owners.astype(np.int32), np.arange(len(steps) + 1, dtype=np.int32))
        logits = (steps * sum_rows(for_policy.contiguous(), owners)).sum(1)
        unused = torch.arange(OUTPUTS) >= torch.from_numpy(batch.outputs)[:, None]
        return (for_value @ self.value.T).masked_fill(unused, -1e4), logits

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The mean cross-entropies of the value and the policy, and a penalty on large sums.

        A clipped sum gets no other gradient, so without the penalty it could drift until it
        overflows.
        """
        sums = self._sums(batch)
        outputs, logits = self._heads(sums, batch)
        value = -(torch.from_numpy(batch.values) * outputs.log_softmax(1)).sum(1).mean()
        owners, visits = torch.from_numpy(batch.owners), torch.from_numpy(batch.visits)
        logits = logits.clamp(-40, 40)
        normalisers = torch.zeros(len(outputs)).index_add(0, owners, logits.exp())
        policy = (visits * (normalisers.index_select(0, owners).log() - logits)).sum() / len(
            outputs
        )
        return value, policy, functional.softshrink(sums, FREE_SUM).abs().sum() / len(sums)

    @torch.no_grad()
    def quantised(self) -> dict[str, NDArray[Any]]:
        weights = self.second.weight * (1 - self.constant[:, None])
        steps = weights.abs().amax(1).clamp(min=1e-6) / 127
        # The core rounds each product down, by half a step on average.
        biases = self.second.bias + weights.sum(1) / (2 * HIDDEN_ONE)
        packed = (weights / steps[:, None]).round().view(2 * HEAD, -1, 4).transpose(0, 1)
        rows = self.rows() * ROW_ONE
        gains = (rows.abs().amax(0) / 127).ceil().clamp(min=1)
        return {
            "rows": (rows / gains).round().to(torch.int8).numpy(),
            "gains": gains.to(torch.int16).numpy(),
            "offsets": _rounded(self.bias - self.feature_means @ self.rows()),
            "weights": packed.to(torch.int8).contiguous().numpy(),
            "scales": (steps / HIDDEN_ONE).numpy(),
            "biases": torch.lerp(biases, self.constant, self.constant).numpy(),
            "value": _rounded(self.value),
            "policy": _rounded(self.policy()),
        }

    @torch.no_grad()
    def restore(self, layers: Mapping[str, Any]) -> None:
        """The reverse of quantised(), so that training can go on from any network file."""
        parts = {
            key: torch.from_numpy(np.array(layer, np.float32)) for key, layer in layers.items()
        }
        self.rows.assign(parts["rows"] * parts["gains"] / ROW_ONE)
        self.bias.copy_(parts["offsets"] / ROW_ONE)
        weights = parts["weights"].transpose(0, 1).flatten(1) * parts["scales"][:, None]
        self.second.weight.copy_(weights * HIDDEN_ONE)
        self.second.bias.copy_(parts["biases"] - weights.sum(1) / 2)
        self.value.copy_(parts["value"] / ROW_ONE)
        self.policy.assign(parts["policy"] / ROW_ONE)


def widest_sum(layers: dict[str, NDArray[Any]], batch: Batch) -> int:
    """The largest magnitude of a first-layer sum on these samples, ignoring overflow."""
    rows = torch.from_numpy(layers["rows"].astype(np.float32) * layers["gains"])
    sums = Bags(batch.features, batch.starts).sum(rows) + torch.from_numpy(layers["offsets"])
    return int(sums.abs().max())


def _rounded(rows: Tensor) -> NDArray[Any]:
    return (rows.clamp(-ROW_LIMIT, ROW_LIMIT) * ROW_ONE).round().to(torch.int16).numpy()


class Fitter:
    """Runs AdamW, and exports a moving average of the weights, which plays better than the last."""

    def __init__(
        self,
        game: Game,
        width: int,
        start: Weights | None,
        seed: int,
        memory: Memory = SHORT_MEMORY,
    ) -> None:
        self._memory = memory
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # self-play needs the other cores
        for kind in np.float32, np.float64:
            np.finfo(kind)  # NumPy 1 warns if it first looks at them after the next line
        torch.set_flush_denormal(True)  # unused rows decay to denormals, which are very slow
        self._model = Model(game.rules, width)
        self._symmetry = Symmetry(game)
        if start is not None:
            self._model.restore(start.layers)
        self._average = deepcopy(self._model)
        rows = self._model.rows.parts
        others = [weights for weights in self._model.parameters() if weights is not rows]
        fused = torch.__version__ >= "2.4"  # Intel Macs have only 2.2
        self._optimiser = torch.optim.AdamW(others, betas=(0.9, 0.99), eps=1e-6, fused=fused)
        self._optimiser.add_param_group({"params": [rows], "weight_decay": memory.weight_decay})
        self._steps = 0
        self._last_batch: Batch | None = None

    def fit(
        self,
        buffer: ReplayBuffer,
        samples: int,
        rate: float,
        rng: np.random.Generator,
        policy_share: float = 1.0,
    ) -> tuple[float, float]:
        """Trains on `samples` samples, and returns the mean value loss and policy loss.

        `policy_share` is the share of decisions that have a policy target. The policy loss is
        scaled up only by the square root of their rarity, or its noise would swamp the value loss.
        """
        size = min(BATCH, max(samples // MIN_STEPS, 64))
        losses = []
        if not self._steps:
            usual = self._symmetry.rotated(buffer.encode(buffer.draw(4 * size, rng)), rng)
            self._model.centre(usual)
            self._average.centre(usual)
        for batch in buffer.batches(buffer.draw(samples, rng), size, rng):
            self._steps += 1
            for group in self._optimiser.param_groups:
                group["lr"] = rate * min(self._steps / WARM_UP, 1)
            self._last_batch = self._symmetry.rotated(buffer.encode(batch), rng)
            value, policy, overflow = self._model.losses(self._last_batch)
            self._optimiser.zero_grad()
            torch.autograd.backward(
                VALUE_WEIGHT * value + policy / policy_share**0.5 + OVERFLOW_WEIGHT * overflow
            )
            self._optimiser.step()
            losses.append((value.item(), policy.item() / policy_share))
            if self._steps % AVERAGE_EVERY == 0:
                self._update_average()
        mean = np.mean(losses, axis=0)
        return float(mean[0]), float(mean[1])

    def layers(self) -> dict[str, NDArray[Any]]:
        """The quantised layers. It is an error if the core's 16-bit sums come close to overflow."""
        layers = self._average.quantised()
        if (
            self._last_batch is not None
            and (widest := widest_sum(layers, self._last_batch)) > SAFE_SUM
        ):
            raise InputError(
                "rate",
                f"the network's sums have grown to {widest:,}, and could overflow; "
                "the last round is kept, so go on with a lower rate",
            )
        return layers

    @torch.no_grad()
    def _update_average(self) -> None:
        span = AVERAGE_EVERY + self._memory.average_part * self._steps
        weight = AVERAGE_EVERY / min(span, self._memory.average_limit)
        for mean, new in zip(self._average.parameters(), self._model.parameters(), strict=True):
            mean.lerp_(new, weight)
