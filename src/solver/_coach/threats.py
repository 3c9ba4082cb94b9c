"""The threat: what a rival does, and gains, if the mover lets its turn go by."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any

from solver._coach.plans import LIKELY, Prospect, prospects_of, roughly
from solver._coach.playouts import Futures, steps_of
from solver._core.rules import NO_ACTOR
from solver._engine.report import RankedMove
from solver._engine.run import search
from solver._engine.settings import Settings
from solver._model.position import Move, event_of, position_of

NODES = 4000
DECISIONS = 1500  # of the games played out
ROUNDS = 3  # how far ahead a rival's aim may lie
MOST_DRAWS = 6  # before the rival's turn, each with its own search
SURE, LEAST_GAIN = 0.995, 0.015


@dataclass(frozen=True, slots=True)
class Threat:
    seat: int
    move: Move | None  # its best reply; None unless it is next, and its turn is one move
    aim: Prospect | None  # the best that it is likely to get within a few turns
    words: str  # both, as they follow the seat's name
    before: float  # its win chance against the best move
    win: float  # and if left alone
    margin: float  # of the gain

    @property
    def gain(self) -> float:
        return self.win - self.before

    def __str__(self) -> str:
        before, win = (f"{min(max(share, 0.01), 0.99):.0%}" for share in (self.before, self.win))
        change = f"go from {before} to" if self.gain >= LEAST_GAIN else "stay near"
        effect = f"its chances {change} {win if self.gain >= LEAST_GAIN else before}"
        effect += f" (+/- {max(100 * self.margin, 1):.0f})"
        if self.win > SURE:
            effect = f"it is all but sure to win{f', up from {before}' * (self.gain >= LEAST_GAIN)}"
        return f"Threat: p{self.seat} {self.words}. Left alone, {effect}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "move": None if self.move is None else str(self.move),
            "aim": self.aim and self.aim.to_dict(),
            "words": self.words,
            **{key: round(getattr(self, key), 4) for key in ("win", "gain", "margin")},
        }


def threat_of(
    futures: Futures, best: RankedMove, shares: Sequence[float], effort: float
) -> Threat | None:
    """`shares` are the seats' after `best`. None if no rival would have another turn."""
    rules, idle = futures.game.rules, futures.explainer.passed(futures.view)
    if idle is None or rules.to_act(idle) == NO_ACTOR:
        return None
    wins, margin, reply = _search(futures, idle, int(NODES * effort))
    deed = futures.explainer.deed(*event_of(reply.move)[1:]) if reply else ""
    line = steps_of(reply) if reply else ()
    games = futures.play(idle, line, int(DECISIONS * effort), ROUNDS)
    prizes = {(prize.kind, prize.name): prize for prize in futures.prizes.values()}
    rivals = [(futures.seat + step) % rules.seats for step in range(1, rules.seats)]
    aims = [
        next((one for one in prospects_of(games, futures.prizes, n) if one.chance >= LIKELY), None)
        for n in rivals
    ]
    # Of several rivals, the next one, unless another gains clearly more or is far ahead.
    dangers = [1.25 * wins[n] - shares[n] + (n == rivals[0]) * margin / 2 for n in rivals]
    place = dangers.index(max(dangers))
    seat, aim, words = rivals[place], aims[place], []
    move = reply.move if reply and deed and place == 0 else None
    if move:
        words.append(f"can {deed}")
    if aim and not (move and (aim.turn == 1 or futures.game.last_round(_after(move)))):
        when = "next turn" if aim.turn < 1.3 else f"in about {max(round(aim.turn), 2)} turns"
        odds = f"{roughly(aim.chance)} +/- {100 * aim.margin:.0f}"
        words.append(f"{'then ' * bool(move)}gets {prizes[aim.kind, aim.name]} {when} ({odds})")
    said = ", and ".join(words) or "is not close to any one card"
    return Threat(seat + 1, move, aim, said, shares[seat], wins[seat], hypot(margin, best.margin))


def _after(move: Move) -> bytes:
    game, state, steps = event_of(move)
    return game.rules.after(state, steps)


def _search(
    futures: Futures, state: bytes, nodes: int
) -> tuple[list[float], float, RankedMove | None]:
    """The seats' shares, their margin, and the best move unless a draw comes first."""
    rules = futures.game.rules
    draws = sorted(rules.chances(state), key=lambda draw: -draw[1])[:MOST_DRAWS]
    starts = [(rules.after(state, (step,)), weight) for step, weight in draws] or [(state, 1)]
    settings = Settings(
        nodes=nodes // len(starts), seed=futures.seed, evaluator=futures.evaluator, thorough=False
    )
    wins, margin, whole = [0.0] * rules.seats, 0.0, sum(weight for _, weight in starts)
    for start, weight in starts:
        found = search(position_of(futures.game, start), settings, futures.workspace)
        wins = [sum_ + win * weight / whole for sum_, win in zip(wins, found.win, strict=True)]
        margin += (found.moves[0].margin if found.moves else 0.5) * weight / whole
    return wins, margin, None if draws else found.moves[0]
