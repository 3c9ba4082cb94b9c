"""The threat: what a rival does, and gains, if the mover lets its turn go by.

Seats count from 0 here, except in a `Threat`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any, NamedTuple

from solver._coach.plans import LIKELY_CHANCE, Prospect, prospects_of, roughly
from solver._coach.sentences import Sentence, Span, give_or_take, joined, phrase, say, seat_name
from solver._engine.engine import Engine
from solver._engine.playouts import Playouts
from solver._engine.report import RankedMove
from solver._model.explaining import action_phrase, after_null_move, next_mover
from solver._model.position import Move, Position

NODES = 4000  # for each rival's turn
DECISIONS = 1500  # of the games played out
ROUNDS = 3  # how far ahead a rival's aim may lie
MAX_DRAWS = 6  # before the rival's turn, each with its own search
NEARLY_CERTAIN, MIN_GAIN = 0.995, 0.015
LEADER_WEIGHT = 0.25  # how much a rival's chances count beside its gain, in picking one to name


@dataclass(frozen=True, slots=True)
class Threat:
    """What one rival would gain if the mover did nothing."""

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

    view: Position
    wins: list[float]
    margin: float
    reply: RankedMove | None  # None if a draw comes first

    @property
    def decisive(self) -> bool:
        return self.reply is not None and self.reply.proven == "win"


def threat_of(
    engine: Engine, playouts: Playouts, best: RankedMove, shares: Sequence[float]
) -> Threat | None:
    """`shares` are the seats' after `best`. None if no rival would have another turn."""
    turns = dict(_rival_turns(engine, playouts))
    if not turns:
        return None
    following, idle = next(iter(turns.items()))

    def danger(seat: int) -> float:
        """The next rival is named, unless another gains clearly more or is far ahead."""
        return (
            (1 + LEADER_WEIGHT) * idle.wins[seat]
            - shares[seat]
            + (seat == following) * idle.margin / 2
        )

    rivals = (seat for seat in range(playouts.view.players) if seat != playouts.seat)
    seat = next((n for n, turn in turns.items() if turn.decisive), max(rivals, key=danger))
    view, _, _, reply = turns.get(seat) or idle._replace(reply=None)
    games = playouts.play(reply, DECISIONS, start=view, rounds=ROUNDS)
    aim = next(
        (p for p in prospects_of(games, playouts.prizes, seat) if p.chance >= LIKELY_CHANCE), None
    )
    action = action_phrase(reply.move) if reply else []
    clauses = [phrase("can {}", action)] * bool(action)
    if aim and not (reply and action and (aim.turn == 1 or view.play(reply.move).last_round)):
        clauses.append(_aim(aim, later=bool(action)))
    win, margin, rival = (
        idle.wins[seat],
        min(hypot(idle.margin, best.margin), 1.0),
        seat_name(seat + 1),
    )
    what = (
        phrase("{} {}", rival, joined(clauses, last=", and "))
        if clauses
        else "no card in particular"
    )
    # The figure lets the seats in between have their turns.
    left = (
        "Left alone" if seat == following else phrase("If {} is idle", seat_name(playouts.seat + 1))
    )
    subject = "it" if clauses and seat == following else rival
    effect = _effect(shares[seat], win, margin)
    sentence = say("{}. {}, {} {}.", what, left, subject, effect, heading="Threat")
    move = reply.move if reply else None
    return Threat(seat + 1, move, aim, shares[seat], win, margin, sentence)


def _rival_turns(engine: Engine, playouts: Playouts) -> Iterator[tuple[int, RivalTurn]]:
    """Each rival's turn, with the seats before it idle. A draw that opens one ends the list."""
    position = playouts.view
    for _ in range(1, position.players):
        after = after_null_move(position)
        if after is None or after.winners is not None:
            return
        # The rival chooses without the mover's secrets, and the mover does not know the rival's.
        position, rival = after, next_mover(after)
        yield rival - 1, _search_turn(engine, position.view(rival), int(NODES * playouts.effort))
        if position.turn is None:
            return


def _aim(aim: Prospect, later: bool) -> list[Span]:
    when = "next turn" if aim.turn < 1.3 else f"in about {max(round(aim.turn), 2)} turns"
    odds = f"{roughly(aim.chance)} {give_or_take(aim.margin)}"
    return phrase("{}gets {} {} ({})", "then " * later, aim.prize, when, odds)


def _effect(before: float, win: float, margin: float) -> str:
    was, now = (f"{min(max(share, 0.01), 0.99):.0%}" for share in (before, win))
    gains = win - before >= MIN_GAIN
    if win > NEARLY_CERTAIN:
        return f"is all but sure to win{f', up from {was}' * gains}"
    change = f"goes from {was} to {now}" if gains else f"stays near {was}"
    return f"{change} to win ({give_or_take(margin)})"


def _search_turn(engine: Engine, view: Position, nodes: int) -> RivalTurn:
    """If the turn opens with a draw, the likeliest draws share the nodes and are averaged."""
    draws = sorted(view.chances(), key=lambda draw: -draw[1])[:MAX_DRAWS]
    starts = [(view.play(draw), chance) for draw, chance in draws] or [(view, 1.0)]
    wins, margin, total_chance = [0.0] * view.players, 0.0, sum(chance for _, chance in starts)
    for start, chance in starts:
        analysis = engine.analyse(start, nodes=nodes // len(starts), thorough=False)
        weight = chance / total_chance
        wins = [total + win * weight for total, win in zip(wins, analysis.win, strict=True)]
        margin += (analysis.moves[0].margin if analysis.moves else 0.5) * weight
    return RivalTurn(view, wins, margin, None if draws else analysis.moves[0])
