"""The result of a search, which the terminal, JSON and the web page all show.

Pickles name this module, so its classes must stay here.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from math import hypot
from typing import Any, Literal

from solver._engine.continuation import NODES, Continuation, continue_line
from solver._games.registry import explainer_for
from solver._jobs import blocking, resumable
from solver._model.position import Move, Position, position_svg, unpack_move
from solver._text import percent

NOTEBOOK_MOVES = 3  # the best moves that a notebook lists under the board
# Each search in a move's continuation gets this share of the move's own nodes, within limits. So
# the continuations of all the moves together cost little beside the search that ranked them.
CONTINUATION_SHARE, MIN_CONTINUATION_NODES = 0.05, 16


@dataclass(frozen=True, slots=True)
class RankedMove:
    """A move and its search result, from the mover's point of view."""

    move: Move
    win: float
    error: float | None  # nine reruns in ten are within this of `win`; None if barely searched
    proven: Literal["win", "loss"] | None
    line: tuple[Move, ...]  # starts with the move, and stops at the first chance event
    nodes: int
    margin: float = 1.0  # nine far deeper searches in ten are within this of `win`

    def __str__(self) -> str:
        if self.proven:
            return f"{self.move}: a proven {self.proven}"
        return f"{self.move}: {self.win_words} +/- {100 * self.margin:.1f}"

    @property
    def win_words(self) -> str:
        """Such as "62.0%". Only a proven move shows as 0% or 100%."""
        return percent(self.win if self.proven else min(max(self.win, 0.001), 0.999))

    def chance_words(self, margin: bool = False) -> str:
        """Such as "62.0% to win", "62.0% +/- 3 to win" or "wins by force"."""
        if self.proven:
            return "wins by force" if self.proven == "win" else "loses by force"
        spread = f" +/- {max(100 * self.margin, 1):.0f}" if margin else ""
        return f"{self.win_words}{spread} to win"

    @property
    def continuation(self) -> Continuation:
        """The line, carried on through example draws. It is made only when asked for."""
        return self.find_continuation()

    @blocking
    async def find_continuation(self) -> Continuation:
        """`continuation` as a method, which a job can run in slices."""
        line = self.line if self.line[:1] == (self.move,) else (self.move,)
        nodes = min(max(int(CONTINUATION_SHARE * self.nodes), MIN_CONTINUATION_NODES), NODES)
        start = self.move.position
        return await resumable(continue_line)(start, line, nodes=nodes, proven=self.proven)

    def to_dict(self, *, continuation_from: Position | None = None) -> dict[str, Any]:
        """Given the position that was analysed, it adds the continuation's lines from there."""
        entry: dict[str, Any] = {
            "move": str(self.move),
            "win": round(self.win, 4),
            "error": None if self.error is None else round(self.error, 4),
            "margin": round(self.margin, 4),
            "proven": self.proven,
            "line": [str(move) for move in self.line],
            "nodes": self.nodes,
        }
        if continuation_from is not None:
            entry["continuation"] = list(self.continuation.playable_from(continuation_from).lines)
        return entry


@dataclass(frozen=True, slots=True)
class Analysis:
    """A position's moves, best first, and each seat's share of the win."""

    position: Position
    win: tuple[float, ...]
    moves: tuple[RankedMove, ...]
    nodes: int
    seconds: float
    notes: tuple[str, ...] = ()

    @property
    def best(self) -> Move | None:
        return self.moves[0].move if self.moves else None

    @property
    def choices(self) -> tuple[tuple[RankedMove, ...], ...]:
        """The moves in groups that differ only in payment or returned tokens, each best first."""
        if not self.moves:
            return ()
        choice_key = explainer_for(unpack_move(self.moves[0].move).game).choice_key
        groups: list[list[RankedMove]] = []
        # Keyed by the choice, and also by the state reached: moves that transpose are one choice.
        group_of: dict[Hashable, list[RankedMove]] = {}
        for ranked in self.moves:
            game, state, steps = unpack_move(ranked.move)
            choice, after = choice_key(steps), game.rules.after(state, steps)
            group = group_of.get(choice) or group_of.get(after)
            if group is None:
                group = group_of[choice] = []
                groups.append(group)
            group_of.setdefault(after, group)
            group.append(ranked)
        return tuple(map(tuple, groups))

    @property
    def too_close(self) -> bool:
        """Whether another run might well swap the two leading moves."""
        if len(self.moves) < 2:
            return False
        first, second = self.moves[:2]
        if first.proven or second.proven:
            return False
        if first.error is None:
            return True
        if second.error is None:  # the search dropped it early, so compare by the wider margins
            return first.win - second.win <= hypot(first.margin, second.margin)
        return first.win - second.win <= hypot(first.error, second.error)

    def _repr_svg_(self) -> str:
        shares = ", ".join(f"p{seat} {percent(share)}" for seat, share in enumerate(self.win, 1))
        best = [group[0] for group in self.choices[:NOTEBOOK_MOVES]]
        lines = [f"{rank}. {ranked}" for rank, ranked in enumerate(best, 1)]
        lines.append(f"Win chances: {shares}, from {self.nodes:,} nodes")
        return position_svg(self.position, self.best, [*lines, *self.notes])

    def to_dict(self, top: int | None = None, *, continuations: bool = False) -> dict[str, Any]:
        """`continuations` adds each move's `continuation`, at a few milliseconds a move."""
        start = self.position if continuations else None
        return {
            "position": str(self.position),
            "best": None if self.best is None else str(self.best),
            "win": [round(share, 4) for share in self.win],
            "nodes": self.nodes,
            "seconds": round(self.seconds, 6),
            "moves": [move.to_dict(continuation_from=start) for move in self.moves[:top]],
            "notes": list(self.notes),
        }
