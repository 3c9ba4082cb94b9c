"""The network in floating point, for fitting, and its rounding to what the core runs."""

from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from solver._core.rules import Rules
from solver._core.search.selfplay import transpose
from solver._train.samples import Batch

# These follow kernels.h and network.pyx.
BLOCK, HEAD, OUTPUTS = 128, 32, 6
ROW_ONE, HIDDEN_ONE, UNIT_CEILING = 1024, 128, 8.0
ROW_LIMIT = 8.0  # three such rows still add up within 16 bits
FREE_SUM = 16.0  # half of what 16 bits hold

SHARING_STEPS = 30
SETTLED = 1e-12  # a squared error this small ends the steps
VALUE_WEIGHT = 8.0  # targets from search are close to predictions, so the value's gradient is small


class Bags:
    """Lists of rows to be summed."""

    def __init__(self, rows: NDArray[np.int32], starts: NDArray[np.int32]) -> None:
        self.rows, self.starts = rows, starts

    def sum(self, table: Tensor) -> Tensor:
        rows, starts = torch.from_numpy(self.rows), torch.from_numpy(self.starts)
        return functional.embedding_bag(rows, table, starts, mode="sum", include_last_offset=True)


class SumRows(torch.autograd.Function):
    """Its gradient is the same sum transposed, many times quicker than PyTorch's own."""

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


class SharedRows(nn.Module):
    """A feature's row is its own plus rows that it shares along its block's axes.

    Rare features learn from their neighbours that way. The sum is all that the core sees.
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
        """Takes the smallest parts that add up to the table, found by conjugate gradients.

        Weight decay would soon wipe out a rare feature that held all it knew in its own row.
        """
        users = Bags(*transpose(self.bags.rows, self.bags.starts, len(self.parts)))
        parts, rest, way = self.parts.data.zero_(), table.clone(), table.clone()
        for _ in range(SHARING_STEPS):
            spread, size = users.sum(way), rest.square().sum(0)
            stride = size / (spread.square().sum(0) + SETTLED)
            parts += stride * spread
            rest -= stride * self.bags.sum(spread)
            way = rest + rest.square().sum(0) / (size + SETTLED) * way
        parts[: self.size] += table - self.bags.sum(parts)


def _shared_axes(axes: int) -> list[tuple[int, ...]]:
    """Any axis left out, and each other axis with the first, which is usually the seat."""
    if axes < 3:
        return [(axis,) for axis in range(axes if axes > 1 else 0)]
    kept = {*combinations(range(axes), axes - 1), *((0, axis) for axis in range(1, axes))}
    return sorted(kept)


class Model(nn.Module):
    def __init__(self, rules: Rules, width: int) -> None:
        super().__init__()
        self.rows = SharedRows(rules.feature_blocks, width)
        self.bias = nn.Parameter(torch.full((width,), 0.3))
        self.usual = torch.zeros(self.rows.size)  # how often each feature is active
        self.second = nn.Linear(width // 2, 2 * HEAD)
        self.value = nn.Parameter(torch.randn(OUTPUTS, HEAD) * 0.1)
        self.policy = SharedRows(rules.step_blocks, HEAD)
        self.second.bias.data.fill_(0.2)
        # Each head's first unit is always 1, which gives its rows a bias.
        self.constant = (torch.arange(2 * HEAD) % HEAD == 0).float()

    @torch.no_grad()
    def centre(self, batch: Batch) -> None:
        """Measures each sum from its usual level, leaving the outputs as they are.

        Otherwise a hundred rows all step the same way at once, and half the units die.
        """
        counts = np.bincount(batch.features, minlength=self.rows.size)
        usual = torch.from_numpy(counts / len(batch.values)).float()
        self.bias.add_((usual - self.usual) @ self.rows())
        self.usual = usual

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits of each sample's outputs, and of each step."""
        return self._heads(self._sums(batch), batch)

    def _sums(self, batch: Batch) -> Tensor:
        rows = self.rows()
        centre: Tensor = self.bias - self.usual @ rows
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
        """The mean cross-entropies of the value and the policy, and the excess of wide sums.

        Nothing else holds back a sum that is already clipped, and in time it would wrap.
        """
        sums = self._sums(batch)
        outputs, logits = self._heads(sums, batch)
        value = -(torch.from_numpy(batch.values) * outputs.log_softmax(1)).sum(1).mean()
        owners, visits = torch.from_numpy(batch.owners), torch.from_numpy(batch.visits)
        logits = logits.clamp(-40, 40)
        wholes = torch.zeros(len(outputs)).index_add(0, owners, logits.exp())
        policy = (visits * (wholes.index_select(0, owners).log() - logits)).sum() / len(outputs)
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
            "offsets": _rounded(self.bias - self.usual @ self.rows()),
            "weights": packed.to(torch.int8).contiguous().numpy(),
            "scales": (steps / HIDDEN_ONE).numpy(),
            "biases": torch.lerp(biases, self.constant, self.constant).numpy(),
            "value": _rounded(self.value),
            "policy": _rounded(self.policy()),
        }

    @torch.no_grad()
    def restore(self, layers: dict[str, NDArray[Any]]) -> None:
        """The reverse of quantised(), so that training can go on from any network file."""
        parts = {key: torch.from_numpy(layer.astype(np.float32)) for key, layer in layers.items()}
        self.rows.assign(parts["rows"] * parts["gains"] / ROW_ONE)
        self.bias.copy_(parts["offsets"] / ROW_ONE)
        weights = parts["weights"].transpose(0, 1).flatten(1) * parts["scales"][:, None]
        self.second.weight.copy_(weights * HIDDEN_ONE)
        self.second.bias.copy_(parts["biases"] - weights.sum(1) / 2)
        self.value.copy_(parts["value"] / ROW_ONE)
        self.policy.assign(parts["policy"] / ROW_ONE)


def widest_sum(layers: dict[str, NDArray[Any]], batch: Batch) -> int:
    """The first layer's sum that is furthest from 0 on these samples, were it never to wrap."""
    rows = torch.from_numpy(layers["rows"].astype(np.float32) * layers["gains"])
    sums = Bags(batch.features, batch.starts).sum(rows) + torch.from_numpy(layers["offsets"])
    return int(sums.abs().max())


def _rounded(rows: Tensor) -> NDArray[Any]:
    return (rows.clamp(-ROW_LIMIT, ROW_LIMIT) * ROW_ONE).round().to(torch.int16).numpy()
