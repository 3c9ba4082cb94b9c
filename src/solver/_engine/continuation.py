"""Carries a line of play on through its draws, so that a reader can see where a move leads.

A search's own line stops at the first draw. A continuation takes a typical draw as an example, and
goes on by small searches, each from its mover's view. It is built in the view of the seat that
moves first, so a rival's hidden card stays unknown and is never played. Seats count from 0 here,
except in what a `Continuation` shows.
"""

import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import Any, Literal, TypeAlias

from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._core.search.budget import Budget
from solver._core.search.playout import Playout
from solver._core.search.proof import Prover
from solver._engine.resources import SearchResources, run_prover
from solver._engine.searchers import Mcts
from solver._errors import InputError
from solver._games.chance import RandomChance
from solver._games.game import ChanceOutcome, Event, Game, Steps
from solver._games.registry import explainer_for
from solver._games.sentences import Sentence, joined, say, seat_name
from solver._jobs import blocking, pause
from solver._model.position import (
    Move,
    Position,
    make_move,
    make_position,
    play_events,
    unpack_move,
    unpack_position,
)

Proven: TypeAlias = Literal["win", "loss"] | None

# A line has at least so many moves and so many turns. In some games a turn is several moves.
MIN_MOVES, MIN_TURNS = 6, 4
# It is late if most of LATE_GAMES quick games end within so many rounds and decisions.
LATE_GAMES, LATE_ROUNDS, LATE_DECISIONS = 3, 5, 50
MAX_MOVES = 80  # for a late game that drags on after all
NODES = 1000  # for each move that is searched
PROOF_NODES_PER_NODE = 20
SURE_PROOF_NODES = 300_000  # to follow up a proof; enough for any win in three moves
DRAW_SAMPLES = 9  # a typical draw is chosen among at most this many
# Attempts at a line in which nobody takes an example card: one more for each so many nodes.
MAX_ATTEMPTS, NODES_PER_ATTEMPT = 4, 16
MAX_REDRAWS = 20  # to find examples that no rival holds in secret

_RESOURCES = SearchResources()  # shared, as concurrent searches may


@dataclass(frozen=True, slots=True)
class Step:
    """One move of a continuation, with the draws that follow it."""

    move: Move
    draws: tuple[Move, ...]
    position: Position  # after the draws
    example: bool  # whether a draw was made up, and not given

    @property
    def scores(self) -> tuple[int, ...]:
        return self.position.scores

    @property
    def line(self) -> str:
        """As a record has it, such as `buy 6k draw 5r`."""
        return " ".join(map(str, (self.move, *self.draws)))

    def to_dict(self) -> dict[str, Any]:
        return self.move.to_dict() | {
            "seat": self.move.seat,
            "draws": [draw.to_dict() for draw in self.draws],
            "example": self.example,
            "position": str(self.position),
            "scores": list(self.scores),
        }


@dataclass(frozen=True, slots=True)
class Continuation:
    """How a game might go on: for six moves or more, and late in a game to its end."""

    start: Position  # in the view of the seat that moves first
    steps: tuple[Step, ...]
    # What it was made from, to make it again with other draws: the moves, the nodes and `proven`.
    _source: tuple[tuple[Move, ...], int, Proven] = field(repr=False, compare=False)

    @property
    def lines(self) -> tuple[str, ...]:
        """The lines of a record, one for each step."""
        return tuple(step.line for step in self.steps)

    @property
    def turns(self) -> tuple[tuple[Step, ...], ...]:
        """The steps, with each turn's together. A solo line is cut where the score changes."""
        solo = self.start.players == 1
        turns = groupby(self.steps, lambda s: s.move.position.scores if solo else s.move.seat)
        return tuple(tuple(turn) for _, turn in turns)

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None unless the line reaches the end of the game."""
        return self.steps[-1].position.winners

    @property
    def result(self) -> Sentence | None:
        """Such as "p1 wins."; None unless the line reaches the end of the game."""
        if not (winners := self.winners):
            return None if winners is None else say("The game is lost.")
        template = "{} wins." if len(winners) == 1 else "{} share the win."
        return say(template, joined(map(seat_name, winners)))

    def playable_from(self, position: Position) -> "Continuation":
        """The line for a position that knows more than `start` does.

        It is this line, unless an example card is one that a rival holds in secret there. Then it
        has other examples. That depends on the secret, so show it only beside the position itself.
        """
        if position == self.start or _legal_steps(position, self.steps) == self.steps:
            return self
        moves, nodes, proven = self._source
        for seed in range(1, MAX_REDRAWS):
            line = continue_line(self.start, moves, seed, nodes=nodes, proven=proven)
            if _legal_steps(position, line.steps) == line.steps:
                return line
        # No example helps, as when a rival passes in the line but can buy its hidden card.
        return Continuation(self.start, _legal_steps(position, self.steps), self._source)

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": str(self.start),
            "steps": [step.to_dict() for step in self.steps],
            "lines": list(self.lines),
            "winners": None if self.winners is None else list(self.winners),
            "result": self.result and self.result.to_dict(),
        }


@blocking
async def continue_line(
    position: Position,
    moves: Iterable[Move],
    seed: int = 0,
    *,
    nodes: int = NODES,
    proven: Proven = None,
) -> Continuation:
    """The continuation that begins with these moves, which may have their draws among them.

    `nodes` is the size of each later move's search. If the first move is `proven`, the line runs to
    the end of the game, and ends as the proof says.
    """
    if position.turn is None:
        raise InputError("position", "no seat is to move in this position")
    view = position.view(position.turn)
    given = tuple(moves)
    if not (cached := _cache_entry(view, given, seed, nodes, proven)):
        cached.append(await _LineBuilder(view, seed, nodes, proven).best_line(given))
    return Continuation(view, cached[0], (given, nodes, proven))


@lru_cache(maxsize=256)  # a command or a page asks for the same line several times
def _cache_entry(*arguments: Hashable) -> list[tuple[Step, ...]]:
    """Empty until a line's steps are put in it. `lru_cache` cannot wrap the job that makes them."""
    return []


class _LineBuilder:
    """Builds the continuations of one position, for the seat that is to move in it."""

    def __init__(self, view: Position, seed: int, nodes: int, proven: Proven) -> None:
        self.game, self.start = unpack_position(view)
        self.rules = self.game.rules
        self.seat = self.rules.to_act(self.start)
        self.seed, self.nodes, self.proven = seed % 2**64, nodes, proven
        self.evaluator = _RESOURCES.evaluator(self.game, None)
        self.own_outcomes = explainer_for(self.game).own_outcomes
        self.late = proven is not None or _is_late(self.game, self.start)
        self.avoided: set[Steps] = set()  # example cards that somebody took in an earlier attempt
        self.chosen: dict[bytes, Steps] = {}  # by state, so that a new attempt repeats no search

    async def best_line(self, given: Sequence[Move]) -> tuple[Step, ...]:
        """Of a few attempts, the first in which nobody takes an example card, or the nearest."""
        attempts = []
        for _ in range(min(1 + self.nodes // NODES_PER_ATTEMPT, MAX_ATTEMPTS)):
            steps = await self._line(given)
            taken = set(self._examples_taken(steps))
            attempts.append((len(taken), steps))
            if taken <= self.avoided:
                break
            self.avoided |= taken
        return min(attempts, key=lambda attempt: attempt[0])[1]

    async def _line(self, given: Sequence[Move]) -> tuple[Step, ...]:
        steps: list[Step] = []
        state = self.start
        for move, draws in self._with_their_draws(given):
            steps.append(self._step(self._given_events(state, move, draws)))
            state = unpack_position(steps[-1].position)[1]
        while not self._is_long_enough(steps, state):
            if state not in self.chosen:
                self.chosen[state] = await self._choose(state)
            steps.append(self._step(self._move_events(state, self.chosen[state])))
            state = unpack_position(steps[-1].position)[1]
            await pause()
        return tuple(steps)

    def _is_long_enough(self, steps: Sequence[Step], state: bytes) -> bool:
        mover = self.rules.to_act(state)
        if mover == NO_ACTOR or len(steps) >= MAX_MOVES:
            return True
        if len(steps) < MIN_MOVES or self.late or self.game.last_round(state):
            return False
        seats = [seat for seat, _ in groupby(step.move.seat for step in steps)]
        return self.rules.seats == 1 or (len(seats) >= MIN_TURNS and seats[-1] != mover + 1)

    # The moves that were given.

    def _with_their_draws(self, given: Sequence[Move]) -> list[tuple[Move, list[Move]]]:
        """Each decision with the draws after it, less those that only a rival sees."""
        decisions: list[tuple[Move, list[Move]]] = []
        for move in given:
            if move.seat:
                decisions.append((move, []))
            elif not decisions:
                raise InputError("moves", "a line begins with a move, not with a draw")
            elif move.secret_of in (None, self.seat + 1):
                decisions[-1][1].append(move)
        return decisions

    def _given_events(
        self, state: bytes, move: Move, draws: Sequence[Move]
    ) -> tuple[Sequence[Event], bytes]:
        event = unpack_move(move)
        if not draws and event.state == state and event.steps in self.rules.moves(state):
            return self._move_events(state, event.steps)
        # Its text is read again, as it was made in another view, or with another draw before it.
        line = " ".join(map(str, (move, *draws)))
        after, played = play_events(make_position(self.game, state), line, None)
        return played.events, unpack_position(after)[1]

    def _move_events(self, state: bytes, steps: Steps) -> tuple[Sequence[Event], bytes]:
        return [Event(self.game, state, steps)], self.rules.after(state, steps)

    # Draws.

    def _step(self, played: tuple[Sequence[Event], bytes]) -> Step:
        """Adds example draws to a move and its given draws, until a seat is to move."""
        (move, *draws), state = played
        given_draws = len(draws)
        outcomes = [] if draws else self._secret_outcomes(move)
        while outcomes or self.rules.to_act(state) == CHANCE_ACTOR:
            outcome = self._typical(outcomes or self.game.outcomes(state, self._any_draw(state)))
            draws.append(Event(self.game, state, outcome.steps))
            state, outcomes = outcome.state, []
        return Step(
            make_move(*move),
            tuple(make_move(*draw, listed=False) for draw in draws),
            make_position(self.game, state),
            example=len(draws) > given_draws,
        )

    def _any_draw(self, state: bytes) -> Steps:
        return (self.rules.chances(state)[0][0],)

    def _secret_outcomes(self, move: Event) -> list[ChanceOutcome]:
        """What the line's own seat may draw in secret with this move. A rival's stays unknown."""
        if move.seat != self.seat + 1:
            return []
        events = self.game.apply(move.state, move.steps, RandomChance(random.Random(0))).events
        secret = next((event for event in events[1:2] if event.secret_of), None)
        return self.game.outcomes(secret.state, secret.steps) if secret else []

    def _typical(self, outcomes: Sequence[ChanceOutcome]) -> ChanceOutcome:
        """The median of a sample by its value to the seat: neither good luck nor bad."""
        rng = random.Random(self.seed)
        pool = [outcome for outcome in outcomes if outcome.steps not in self.avoided] or outcomes
        sample = rng.choices(pool, [outcome.weight for outcome in pool], k=DRAW_SAMPLES)
        values = {state: self._value(state) for state in {outcome.state for outcome in sample}}
        return sorted(sample, key=lambda outcome: values[outcome.state])[DRAW_SAMPLES // 2]

    def _value(self, state: bytes) -> float:
        if self.rules.to_act(state) == NO_ACTOR:
            return self.rules.standing(state)[self.seat]
        return self.evaluator.shares(state, self.seed)[self.seat]

    def _examples_taken(self, steps: Sequence[Step]) -> Iterator[Steps]:
        """The example draws whose card a later move uses. Every turn uses its own dice or bag."""
        examples: dict[str, Steps] = {}
        for step in steps:
            if examples:
                yield from (examples[name] for name in _piece_names(step.move) if name in examples)
            for draw in step.draws if step.example else ():
                drawn = unpack_move(draw).steps
                if drawn[0] not in self.own_outcomes:
                    examples |= dict.fromkeys(_piece_names(draw), drawn)

    # The moves that are searched.

    async def _choose(self, state: bytes) -> Steps:
        """The mover's choice in its own view. The side that a proof favours keeps to the proof."""
        mover = self.rules.to_act(state)
        view = self.rules.seen_by(state, mover)
        moves = self.rules.moves(view)
        if len(moves) == 1:
            return moves[0]
        favoured = self.proven == ("win" if mover == self.seat else "loss")
        nodes = SURE_PROOF_NODES if favoured else PROOF_NODES_PER_NODE * self.nodes
        proofs = await run_prover(Prover(self.rules, view, moves), Budget(inf), nodes)
        if wins := [moves[index] for index, won, *_ in proofs if won]:
            return (await self._ranked(view, wins))[0]
        losses = {moves[index] for index, *_ in proofs}
        safe = [steps for steps in moves if steps not in losses]
        ranked = await self._ranked(view, safe or moves)
        if favoured and mover != self.seat:
            # The proof may need a move that wins nothing for this rival, but for a third seat.
            ranked += [steps for steps in moves if steps not in ranked]
            return await self._first_that_keeps_loss(state, ranked) or ranked[0]
        return ranked[0]

    async def _ranked(self, view: bytes, moves: Sequence[Steps]) -> list[Steps]:
        """The moves, best first, by a small search."""
        if len(moves) == 1:
            return list(moves)
        searcher = Mcts(
            self.evaluator,
            view,
            moves,
            threads=1,
            seed=self.seed,
            memory=1 << 24,
            thorough=False,
            resources=_RESOURCES,
        )
        with closing(searcher):
            await searcher.run(0, Budget(inf), self.nodes)
            best = searcher.best_index()
        return [moves[best], *moves[:best], *moves[best + 1 :]]

    async def _first_that_keeps_loss(self, state: bytes, moves: Iterable[Steps]) -> Steps | None:
        """Of a rival's moves, the first after which the line's own seat is still lost."""
        for steps in moves:
            if await self._is_lost(self.rules.after(state, steps)):
                return steps
        return None

    async def _is_lost(self, state: bytes) -> bool:
        """Whether the rivals together can still leave the line's own seat without a share."""
        rules, mover = self.rules, self.rules.to_act(state)
        if mover == NO_ACTOR:
            return not rules.standing(state)[self.seat]
        if mover == CHANCE_ACTOR:
            outcomes = self.game.outcomes(state, self._any_draw(state))
            return await self._is_lost(self._typical(outcomes).state)
        moves = rules.moves(state)
        if mover != self.seat:
            return await self._first_that_keeps_loss(state, moves) is not None
        proofs = await run_prover(Prover(rules, state, moves), Budget(inf), SURE_PROOF_NODES)
        return sum(not won for _, won, *_ in proofs) == len(moves)


@lru_cache(maxsize=16)  # asked once for each move of a position
def _is_late(game: Game, state: bytes) -> bool:
    player = Playout(_RESOURCES.evaluator(game, None), 0, explainer_for(game).own_outcomes)
    games = [player.trail(state, (), seed, LATE_ROUNDS) for seed in range(LATE_GAMES)]
    ended = [
        game.rules.to_act(end) == NO_ACTOR and len(decisions) <= LATE_DECISIONS
        for decisions, end in games
    ]
    return 2 * sum(ended) > LATE_GAMES


def _piece_names(move: Move) -> list[str]:
    """The cards, nobles and contracts that a move or a draw concerns."""
    parts = move.parts
    assert is_dataclass(parts)
    values = (getattr(parts, part.name) for part in fields(parts))
    return [value.name for value in values if is_dataclass(value) and hasattr(value, "name")]


def _legal_steps(position: Position, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps up to the first that the position does not allow."""
    for count, step in enumerate(steps):
        try:
            position = position.play(step.line)
        except InputError:
            return steps[:count]
    return steps
