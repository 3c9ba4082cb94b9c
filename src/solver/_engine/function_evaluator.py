"""Lets a user's function of observations and masks stand in for the network."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver._core.search.batched import FunctionEvaluator
from solver._errors import InputError
from solver._games.game import Game
from solver._games.registry import training_for

VALUE_TOLERANCE = 1e-3  # how far rounding may take a value outside 0 to 1


def function_evaluator(game: Game, function: Callable[..., object]) -> FunctionEvaluator:
    encoder = training_for(game).env_layout().encoder(game.rules, game)
    return FunctionEvaluator(game.rules, encoder, partial(_rows, function, game.rules.seats))


def _rows(
    function: Callable[..., object],
    seats: int,
    observations: NDArray[np.uint8],
    masks: NDArray[np.bool_],
) -> NDArray[np.float32]:
    """Calls the function and checks its answer. A row holds the values and then the priors."""
    try:
        answer = function(observations, masks.copy())
    except Exception as error:
        cause = f"the function raised {type(error).__name__}: {error}"
        raise InputError("evaluator", cause) from error
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        cause = f"the function must return a pair (values, priors), not {answer!r:.60}"
        raise InputError("evaluator", cause)
    values = _checked_array("values", answer[0], (len(masks), seats), "seat")
    priors = _checked_array("priors", answer[1], masks.shape, "action") * masks
    if (outside := values[abs(values - 0.5) > 0.5 + VALUE_TOLERANCE]).size:
        cause = f"the values must be win chances from 0 to 1, but one is {outside[0]:g}"
        raise InputError("evaluator", cause)
    if priors.min() < 0:
        cause = f"the priors must be probabilities and not logits, but one is {priors.min():g}"
        raise InputError("evaluator", cause)
    values = values.clip(0, 1)
    shares = values if seats == 1 else _normalised(values)
    return np.hstack([shares, _normalised(priors)]).astype(np.float32)


def _checked_array(name: str, given: Any, shape: tuple[int, ...], column: str) -> NDArray[Any]:
    try:
        array = np.asarray(given, np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        cause = f"the {name} are not an array of numbers ({error})"
        raise InputError("evaluator", cause) from error
    if array.shape != shape:
        raise InputError(
            "evaluator",
            f"the {name} have the shape {array.shape}, but must have {shape}: "
            f"a row for each observation and a column for each {column}",
        )
    if not np.isfinite(array).all():
        fault = "NaN" if np.isnan(array).any() else "an infinity"
        raise InputError("evaluator", f"the {name} hold {fault}")
    return array


def _normalised(rows: NDArray[Any]) -> NDArray[Any]:
    """Scales each row to a sum of 1. A row of zeros becomes uniform."""
    sums = rows.sum(axis=1, keepdims=True)
    uniform = np.full(rows.shape, 1 / rows.shape[1])
    scaled: NDArray[Any] = np.divide(rows, sums, out=uniform, where=sums > 0)
    return scaled
