"""The threat: what a rival does, and gains, if the mover lets its turn go by.

There is a threat only if the rival would take a prize soon, and gain by the mover's idleness.
Seats count from 0 here, except in a `Threat`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any, NamedTuple

from solver._coach.plans import Prospect, prospects_of
from solver._engine.engine import Engine
from solver._engine.playouts import Playouts
from solver._engine.report import RankedMove
from solver._jobs import resumable
from solver._model.explaining import (
    LIKELY_CHANCE,
    Prize,
    Sentence,
    action_phrase,
    after_null_move,
    next_mover,
    phrase,
    say,
    seat_name,
    threat_phrase,
)
from solver._model.position import Move, Position
from solver._text import whole_percent

NODES = 4000  # for each rival's turn
DECISIONS = 1500  # of the games played out
ROUNDS = 2  # how far ahead a rival's aim may lie
NEXT_TURN = 1.5  # an average turn below this counts as the next one
MIN_NEXT_AIM_WORTH, MIN_AIM_WORTH = 1, 2  # in points, for a prize on that turn and on a later one
MAX_DRAWS = 6  # before the rival's turn, each with its own search
NEARLY_CERTAIN = 0.995
MIN_GAIN = 0.05  # in the rival's win chance, unless the threat makes its win all but sure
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


async def threat_of(
    engine: Engine, playouts: Playouts, best: RankedMove, shares: Sequence[float]
) -> Threat | None:
    """`shares` are the seats' after `best`. None if there is no threat."""
    turns = await _rival_turns(engine, playouts)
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

    seats = (seat for seat in range(playouts.view.players) if seat != playouts.seat)
    phrases = {seat: threat_phrase(playouts.view, seat + 1) for seat in seats}
    rivals = [seat for seat, words in phrases.items() if words != []]
    if not rivals:
        return None
    seat = next((n for n, turn in turns.items() if turn.decisive), max(rivals, key=danger))
    view, _, _, reply = turns.get(seat) or idle._replace(reply=None)
    before, win = shares[seat], idle.wins[seat]
    if win - before < MIN_GAIN and not before < NEARLY_CERTAIN < win:
        return None
    games = await playouts.play(reply, DECISIONS, start=view, rounds=ROUNDS)
    aim = next(filter(_is_pressing, prospects_of(games, playouts.prizes, seat)), None)
    action, rival = action_phrase(reply.move) if reply else [], seat_name(seat + 1)
    if words := phrases[seat]:
        what = words
    elif any(isinstance(part, Prize) for part in action):
        what = phrase("{} can {}", rival, action)
    elif aim and action:
        what = phrase("{} can {}, on the way to {}", rival, action, aim.prize)
    elif aim:
        when = "next turn" if aim.turn < NEXT_TURN else "within two turns"
        what = phrase("{} may get {} {}", rival, aim.prize, when)
    else:
        return None
    effect = f"goes from {whole_percent(before)} to {whole_percent(win)} to win"
    if win > NEARLY_CERTAIN:
        effect = "is all but sure to win"
    sentence = say("{}. Left alone, {} {}.", what, rival, effect, heading="Threat")
    margin = min(hypot(idle.margin, best.margin), 1.0)
    return Threat(seat + 1, reply.move if reply else None, aim, before, win, margin, sentence)


def _is_pressing(aim: Prospect) -> bool:
    """A small prize is only what any idle turn would cost."""
    least = MIN_NEXT_AIM_WORTH if aim.turn < NEXT_TURN else MIN_AIM_WORTH
    return aim.chance >= LIKELY_CHANCE and aim.prize.worth >= least


async def _rival_turns(engine: Engine, playouts: Playouts) -> dict[int, RivalTurn]:
    """Each rival's turn, with the seats before it idle. A draw that opens one ends the list."""
    position, nodes, turns = playouts.view, int(NODES * playouts.effort), {}
    for _ in range(1, position.players):
        after = after_null_move(position)
        if after is None or after.winners is not None:
            break
        # The rival chooses without the mover's secrets, and the mover does not know the rival's.
        position, rival = after, next_mover(after)
        turns[rival - 1] = await _search_turn(engine, position.view(rival), nodes)
        if position.turn is None:
            break
    return turns


async def _search_turn(engine: Engine, view: Position, nodes: int) -> RivalTurn:
    """If the turn opens with a draw, the likeliest draws share the nodes and are averaged."""
    draws = sorted(view.chances(), key=lambda draw: -draw[1])[:MAX_DRAWS]
    starts = [(view.play(draw), chance) for draw, chance in draws] or [(view, 1.0)]
    wins, margin, total_chance = [0.0] * view.players, 0.0, sum(chance for _, chance in starts)
    for start, chance in starts:
        analysis = await resumable(engine.analyse)(
            start, nodes=nodes // len(starts), thorough=False
        )
        weight = chance / total_chance
        wins = [total + win * weight for total, win in zip(wins, analysis.win, strict=True)]
        margin += (analysis.moves[0].margin if analysis.moves else 0.5) * weight
    return RivalTurn(view, wins, margin, None if draws else analysis.moves[0])
