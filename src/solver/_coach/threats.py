"""The threat: what a rival does, and gains, if the mover lets its turn go by."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any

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
    move: Move | None  # its best move; None unless it is next, with no draw or roll before
    aim: Prospect | None  # the best that it is likely to get within a few turns
    before: float  # its win chance against the best move
    win: float  # and if left alone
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


def threat_of(futures: Futures, best: RankedMove, shares: Sequence[float]) -> Threat | None:
    """`shares` are the seats' after `best`. None if no rival would have another turn."""
    game, rules, idle = futures.game, futures.game.rules, futures.explainer.passed(futures.view)
    if idle is None or rules.to_act(idle) == NO_ACTOR:
        return None
    # The next rival chooses without the mover's secrets, and the mover does not know the rival's.
    idle = rules.seen_by(idle, rules.to_decide(idle))
    wins, margin, reply = _search(futures, idle)
    rivals = [(futures.seat + step) % rules.seats for step in range(1, rules.seats)]
    # Of several rivals, the next one, unless another gains clearly more or is far ahead.
    seat = max(
        rivals, key=lambda n: (1 + LEADER) * wins[n] - shares[n] + (n == rivals[0]) * margin / 2
    )
    line = steps_of(reply) if reply else ()
    prospects = prospects_of(futures.play(idle, line, DECISIONS, ROUNDS), futures.prizes, seat)
    aim = next((one for one in prospects if one.chance >= LIKELY), None)
    reply = reply if seat == rivals[0] else None
    steps = event_of(reply.move).steps if reply else ()
    deed = futures.explainer.deed(idle, steps) if reply else []
    told = [phrase("can {}", deed)] * bool(deed)
    if aim and not (deed and (aim.turn == 1 or game.last_round(rules.after(idle, steps)))):
        told.append(_aim(aim, later=bool(deed)))
    margin, rival = min(hypot(margin, best.margin), 1.0), who(seat + 1)
    effect = _effect(shares[seat], wins[seat], margin)
    if told:
        doing = joined(told, last=", and ")
        sentence = say("{} {}. Left alone, it {}.", rival, doing, effect, heading="Threat")
    else:
        sentence = say("no card in particular. Left alone, {} {}.", rival, effect, heading="Threat")
    return Threat(seat + 1, reply and reply.move, aim, shares[seat], wins[seat], margin, sentence)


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


def _search(futures: Futures, state: bytes) -> tuple[list[float], float, RankedMove | None]:
    """The seats' shares, their margin, and the best move unless a draw comes first."""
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
    return wins, margin, None if draws else found.moves[0]
