"""The plan: what each seat is likely to get, and when the game ends."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from solver._coach.sentences import (
    Sentence,
    Span,
    give_or_take,
    joined,
    phrase,
    prize_label,
    say,
    seat_name,
)
from solver._engine.playouts import PlayoutResult
from solver._model.explaining import Prize
from solver._stats import Z_90, standard_error
from solver._text import plural

MIN_LISTED_CHANCE = 0.1  # a less likely prize is no prospect
LIKELY_CHANCE = 0.3  # a less likely prospect is left out of sentences
KEY_CARDS, KEY_NOBLES = 3, 2  # how many are named as what matters on an opening board


@dataclass(frozen=True, slots=True)
class Prospect:
    """A card or a noble now in sight, and the chance that a seat gets it."""

    seat: int | None  # None stands for whoever wins
    prize: Prize
    chance: float
    margin: float  # half the width of the chance's 90% interval
    turn: float  # on which of the seat's turns on average, the next being 1

    def to_dict(self) -> dict[str, Any]:
        figures = {key: round(getattr(self, key), 3) for key in ("chance", "margin", "turn")}
        return {"seat": self.seat, "prize": self.prize.to_dict(), **figures}


@dataclass(frozen=True, slots=True)
class Plan:
    """What came of games played out after a move."""

    mover: int
    prospects: tuple[tuple[Prospect, ...], ...]  # for each seat, in order of worth times chance
    turns: int  # the median number of the mover's turns until the end, counting this one
    low: int  # eight games in ten took from `low` to `high`
    high: int
    games: int

    def gains(self, most: int = 3) -> Sentence | None:
        """Up to `most` likely gains for each seat, in the order that they come."""
        seats, parts, named = len(self.prospects), [], []
        for seat in ((self.mover + step - 1) % seats + 1 for step in range(seats)):
            likely = [p for p in self.prospects[seat - 1] if p.chance >= LIKELY_CHANCE]
            # What the move itself takes is left out.
            later = [p for p in likely if (seat, p.turn, p.chance) != (self.mover, 1, 1)]
            if ordered := sorted(later[:most], key=lambda p: p.turn):
                parts.append(phrase("{} gets {}", seat_name(seat), _listed(ordered)))
                named += ordered
        if not parts:
            return None
        return say("{}{}.", joined(parts, "; ", "; "), _margin_words(named), heading="Plan")

    def length(self) -> Sentence:
        if self.high == 1:
            return say("This is likely to be {}'s last turn.", seat_name(self.mover))
        each = " each" * (len(self.prospects) > 1)
        spread = f" ({self.low} to {self.high})" * (self.low < self.high)
        return say("The game ends in about {}.", f"{plural(self.turns, 'turn')}{each}{spread}")

    def to_dict(self) -> dict[str, Any]:
        return {
            "prospects": [[p.to_dict() for p in of_seat] for of_seat in self.prospects],
            **{key: getattr(self, key) for key in ("turns", "low", "high", "games")},
        }


def plan_of(games: Sequence[PlayoutResult], prizes: dict[int, Prize], mover: int) -> Plan:
    """`mover` counts from 0."""
    lengths = sorted(game.turns for game in games)
    low, turns, high = (lengths[len(games) * tenths // 10] for tenths in (1, 5, 9))
    seats = range(len(games[0].shares))
    prospects = tuple(tuple(prospects_of(games, prizes, seat)) for seat in seats)
    return Plan(mover + 1, prospects, turns, low, high, len(games))


def prospects_of(
    games: Sequence[PlayoutResult], prizes: dict[int, Prize], seat: int | None
) -> list[Prospect]:
    """Those of a seat (from 0), or else of each game's winner, by worth times chance."""
    turns, prospects = defaultdict(list), []
    for game in games:
        wanted = game.shares.index(max(game.shares)) if seat is None else seat
        for (prize, owner), turn in game.claims.items():
            if owner == wanted:
                turns[prize].append(turn)
    for number in sorted(turns, key=lambda n: -len(turns[n]) * prizes[n].worth):
        if (chance := len(turns[number]) / len(games)) >= MIN_LISTED_CHANCE:
            won = [index < len(turns[number]) for index in range(len(games))]
            margin = Z_90 * standard_error(won, prior_squares=2)
            named = None if seat is None else seat + 1
            prospects.append(Prospect(named, prizes[number], chance, margin, fmean(turns[number])))
    return prospects


def key_prospects(games: Sequence[PlayoutResult], prizes: dict[int, Prize]) -> tuple[Prospect, ...]:
    """The cards and the nobles that the winner's score most often rests on."""
    prospects = prospects_of([game for game in games if any(game.shares)], prizes, None)
    cards = [p for p in prospects if p.prize.kind not in ("noble", "development")]
    nobles = [p for p in prospects if p.prize.kind == "noble"]
    groups = cards[:KEY_CARDS], nobles[:KEY_NOBLES]
    return tuple(p for group in groups for p in sorted(group, key=lambda p: -p.chance))


def key_sentence(key: Sequence[Prospect]) -> Sentence:
    heading = "What matters on this board"
    return say("the winner gets {}{}.", _listed(key), _margin_words(key), heading=heading)


def _listed(prospects: Sequence[Prospect]) -> list[Span]:
    return joined(phrase("{} ({})", prize_label(p.prize), roughly(p.chance)) for p in prospects)


def _margin_words(prospects: Sequence[Prospect]) -> str:
    return f",{' each' * (len(prospects) > 1)} {give_or_take(max(p.margin for p in prospects))}"


def roughly(chance: float) -> str:
    """To the nearest 5%. A sample of games never shows that something is certain."""
    return f"{min(max(5 * round(20 * chance), 5), 95)}%"
