"""Luck: the win shares after the real draw, less their average over the possible draws.

One evaluation, with one seed, values every outcome. So luck averages exactly zero, however good
or bad that evaluation is.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from solver._coach.report import Shares
from solver._engine.evaluators import choose_evaluator
from solver._engine.run import search
from solver._engine.settings import Settings
from solver._games.contract import Event, Game
from solver._model.position import Position, position_of

# Enough to see what the next player does with the draw.
LUCK_NODES = 200


class Outcome(NamedTuple):
    text: str
    weight: int
    state: bytes


class _Probe:
    """Luck that takes the outcome with a given index, and notes what there was to choose from."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.weights: Sequence[int] = ()

    def top(self, deck: str, cards: Sequence[int]) -> int:
        return cards[self.roll(deck, [1] * len(cards))]

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        if self.weights:
            return 0
        self.weights = weights
        return self.index


def fortunes(before: Position, events: Sequence[Event], settings: Settings) -> list[Shares]:
    """What each draw on one line of a record gave to each seat."""
    nodes = min(settings.nodes or LUCK_NODES, LUCK_NODES)
    brief = replace(settings, time=None, nodes=nodes, threads=1, thorough=False, seed=0)
    game, start, found = before._game, before._state, []

    def searched(state: bytes) -> Shares:
        return search(position_of(game, state), brief).win

    def for_owner(seat: int, state: bytes) -> Shares:
        """A search would take the next player's view, in which every secret looks the same."""
        view = game.rules.seen_by(state, seat - 1)
        return tuple(choose_evaluator(game, view, settings.evaluator)[0].shares(view))

    for index, event in enumerate(events):
        if event.seat is not None:
            continue
        line = " ".join(earlier.text for earlier in events[:index]).lower()
        if event.secret_of is None:
            state = game.play(start, line, None).state if line else start
            found += _gain(_open_outcomes(game, state), event, searched)
        else:
            outcomes = _secret_outcomes(game, start, line, index)
            found += _gain(outcomes, event, partial(for_owner, event.secret_of))
    return found


def _open_outcomes(game: Game, state: bytes) -> list[Outcome]:
    return [
        Outcome(game.spell(state, (step,)), weight, game.rules.after(state, (step,)))
        for step, weight in game.rules.chances(state)
    ]


def _secret_outcomes(game: Game, state: bytes, line: str, place: int) -> list[Outcome]:
    """A secret draw never waits for chance, so its outcomes show only by playing the move."""
    game.play(state, line, survey := _Probe(0))
    outcomes = []
    for index, weight in enumerate(survey.weights):
        text = game.play(state, line, _Probe(index)).events[place].text
        outcomes.append(
            Outcome(text, weight, game.play(state, f"{line} {text}".lower(), None).state)
        )
    return outcomes


def _gain(outcomes: list[Outcome], real: Event, value: Callable[[bytes], Shares]) -> list[Shares]:
    """Nothing for a draw that was no gamble: after the end, or from a deck that had run out."""
    if real.text not in [outcome.text for outcome in outcomes]:
        return []
    values = {outcome.text: value(outcome.state) for outcome in outcomes}
    whole = sum(outcome.weight for outcome in outcomes)
    return [
        tuple(
            share - sum(one.weight * values[one.text][seat] for one in outcomes) / whole
            for seat, share in enumerate(values[real.text])
        )
    ]
