"""The threat: what a rival does, and gains, if the mover lets its turn go by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any, NamedTuple

from solver._coach.plans import LIKELY, Prospect, prospects_of, roughly
from solver._coach.playouts import Futures, steps_of
from solver._coach.sentences import Sentence, Span, give_or_take, joined, phrase, say, who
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
LEADER = 0.25  # how much a rival's chances count beside its gain, in picking one to name


@dataclass(frozen=True, slots=True)
class Threat:
    seat: int
    move: Move | None  # its best move as things stand; None if a draw comes first
    aim: Prospect | None  # the best that it is likely to get within a few turns
    before: float  # its win chance against the best move
    win: float  # and if the mover does nothing
    margin: float  # of the gain
    sentence: Sentence

    @property
    def gain(self) -> float:
        return self.win - self.before

    def to_dict(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "move": self.move and self.move.to_dict(),
            "aim": self.aim and self.aim.to_dict(),
            **{key: round(getattr(self, key), 4) for key in ("before", "win", "gain", "margin")},
            "text": str(self.sentence),
        }


class RivalTurn(NamedTuple):
    """A search from the start of a rival's turn."""

    state: bytes
    wins: list[float]
    margin: float
    reply: RankedMove | None  # None if a draw comes first

    @property
    def decisive(self) -> bool:
        return self.reply is not None and self.reply.proven == "win"


def threat_of(futures: Futures, best: RankedMove, shares: Sequence[float]) -> Threat | None:
    """`shares` are the seats' after `best`. None if no rival would have another turn."""
    game, rules, turns = futures.game, futures.game.rules, dict(_turns(futures))
    if not turns:
        return None
    following, idle = next(iter(turns.items()))

    def danger(seat: int) -> float:
        """The next rival is named, unless another gains clearly more or is far ahead."""
        return (1 + LEADER) * idle.wins[seat] - shares[seat] + (seat == following) * idle.margin / 2

    rivals = (seat for seat in range(rules.seats) if seat != futures.seat)
    seat = next((n for n, turn in turns.items() if turn.decisive), max(rivals, key=danger))
    state, _, _, reply = turns.get(seat) or idle._replace(reply=None)
    games = futures.play(state, steps_of(reply) if reply else (), DECISIONS, ROUNDS)
    aim = next((p for p in prospects_of(games, futures.prizes, seat) if p.chance >= LIKELY), None)
    steps = event_of(reply.move).steps if reply else ()
    deed = futures.explainer.action_phrase(state, steps) if reply else []
    told = [phrase("can {}", deed)] * bool(deed)
    if aim and not (deed and (aim.turn == 1 or game.last_round(rules.after(state, steps)))):
        told.append(_aim(aim, later=bool(deed)))
    win, margin, rival = idle.wins[seat], min(hypot(idle.margin, best.margin), 1.0), who(seat + 1)
    what = phrase("{} {}", rival, joined(told, last=", and ")) if told else "no card in particular"
    # The figure lets the seats in between have their turns.
    left = "Left alone" if seat == following else phrase("If {} is idle", who(futures.seat + 1))
    subject = "it" if told and seat == following else rival
    effect = _effect(shares[seat], win, margin)
    sentence = say("{}. {}, {} {}.", what, left, subject, effect, heading="Threat")
    move = reply.move if reply else None
    return Threat(seat + 1, move, aim, shares[seat], win, margin, sentence)


def _turns(futures: Futures) -> Iterator[tuple[int, RivalTurn]]:
    """Each rival's turn, with the seats before it idle. A draw that opens one ends the list."""
    rules, state = futures.game.rules, futures.view
    for _ in range(1, rules.seats):
        idle = futures.explainer.after_null_move(state)
        if idle is None or rules.to_act(idle) == NO_ACTOR:
            return
        # The rival chooses without the mover's secrets, and the mover does not know the rival's.
        seat, state = rules.to_decide(idle), idle
        yield seat, _search(futures, rules.seen_by(state, seat))
        if rules.to_act(state) != seat:
            return


def _aim(aim: Prospect, later: bool) -> list[Span]:
    when = "next turn" if aim.turn < 1.3 else f"in about {max(round(aim.turn), 2)} turns"
    odds = f"{roughly(aim.chance)} {give_or_take(aim.margin)}"
    return phrase("{}gets {} {} ({})", "then " * later, aim.prize, when, odds)


def _effect(before: float, win: float, margin: float) -> str:
    was, now = (f"{min(max(share, 0.01), 0.99):.0%}" for share in (before, win))
    gains = win - before >= LEAST_GAIN
    if win > SURE:
        return f"is all but sure to win{f', up from {was}' * gains}"
    change = f"goes from {was} to {now}" if gains else f"stays near {was}"
    return f"{change} to win ({give_or_take(margin)})"


def _search(futures: Futures, state: bytes) -> RivalTurn:
    rules = futures.game.rules
    draws = sorted(rules.chances(state), key=lambda draw: -draw[1])[:MOST_DRAWS]
    starts = [(rules.after(state, (step,)), weight) for step, weight in draws] or [(state, 1)]
    nodes = int(NODES * futures.effort) // len(starts)
    settings = Settings(nodes=nodes, seed=futures.seed, evaluator=futures.evaluator, thorough=False)
    wins, margin, whole = [0.0] * rules.seats, 0.0, sum(weight for _, weight in starts)
    for start, weight in starts:
        found = search(position_of(futures.game, start), settings, futures.workspace)
        wins = [sum_ + win * weight / whole for sum_, win in zip(wins, found.win, strict=True)]
        margin += (found.moves[0].margin if found.moves else 0.5) * weight / whole
    return RivalTurn(state, wins, margin, None if draws else found.moves[0])
