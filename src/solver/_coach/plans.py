"""The plan: what each seat is likely to get, and when the game ends."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import Any

from solver._coach.playouts import Future
from solver._coach.sentences import Sentence, Span, brief, give_or_take, joined, phrase, say, who
from solver._games.explainer import Prize
from solver._text import plural

NINE_IN_TEN = 1.645  # standard errors
LISTED, LIKELY = 0.1, 0.3  # the least chance for the data, and for a sentence
KEY_CARDS, KEY_NOBLES = 3, 2


@dataclass(frozen=True, slots=True)
class Prospect:
    """A card or a noble now in sight, and the chance that a seat gets it."""

    seat: int | None  # None stands for whoever wins
    prize: Prize
    chance: float
    margin: float  # far more games land this close to the chance, nine times in ten
    turn: float  # on which of the seat's turns on average, the next being 1

    def to_dict(self) -> dict[str, Any]:
        figures = {key: round(getattr(self, key), 3) for key in ("chance", "margin", "turn")}
        return {"seat": self.seat, "prize": self.prize.to_dict(), **figures}


@dataclass(frozen=True, slots=True)
class Plan:
    """What came of games played out after a move."""

    mover: int
    prospects: tuple[tuple[Prospect, ...], ...]  # by seat, the weightiest first
    turns: int  # the mover's until the end, this one included: the median
    low: int  # eight games in ten took from `low` to `high`
    high: int
    games: int

    def gains(self, most: int = 3) -> Sentence | None:
        """Up to `most` likely gains for each seat, in the order that they come."""
        seats, parts, named = len(self.prospects), [], []
        for seat in ((self.mover + step - 1) % seats + 1 for step in range(seats)):
            likely = [one for one in self.prospects[seat - 1] if one.chance >= LIKELY]
            # What the move itself takes is no news.
            news = [one for one in likely if (seat, one.turn, one.chance) != (self.mover, 1, 1)]
            if ordered := sorted(news[:most], key=lambda one: one.turn):
                parts.append(phrase("{} gets {}", who(seat), _listed(ordered)))
                named += ordered
        if not parts:
            return None
        return say("{}{}.", joined(parts, "; ", "; "), _doubt(named), heading="Plan")

    def length(self) -> Sentence:
        if self.high == 1:
            return say("This is likely to be {}'s last turn.", who(self.mover))
        each = " each" * (len(self.prospects) > 1)
        spread = f" ({self.low} to {self.high})" * (self.low < self.high)
        return say("The game ends in about {}.", f"{plural(self.turns, 'turn')}{each}{spread}")

    def to_dict(self) -> dict[str, Any]:
        return {
            "prospects": [[one.to_dict() for one in own] for own in self.prospects],
            **{key: getattr(self, key) for key in ("turns", "low", "high", "games")},
        }


def plan_of(games: Sequence[Future], prizes: dict[int, Prize], mover: int) -> Plan:
    lengths = sorted(game.turns for game in games)
    low, turns, high = (lengths[len(games) * tenths // 10] for tenths in (1, 5, 9))
    seats = range(len(games[0].shares))
    prospects = tuple(tuple(prospects_of(games, prizes, seat)) for seat in seats)
    return Plan(mover + 1, prospects, turns, low, high, len(games))


def prospects_of(
    games: Sequence[Future], prizes: dict[int, Prize], seat: int | None
) -> list[Prospect]:
    """Those of a seat (from 0), or else of each game's winner, by worth times chance."""
    turns, found = defaultdict(list), []
    for game in games:
        wanted = game.shares.index(max(game.shares)) if seat is None else seat
        for (prize, owner), turn in game.claims.items():
            if owner == wanted:
                turns[prize].append(turn)
    for number in sorted(turns, key=lambda n: -len(turns[n]) * prizes[n].worth):
        if (chance := len(turns[number]) / len(games)) >= LISTED:
            margin = NINE_IN_TEN * sqrt((chance * (1 - chance) + 2 / len(games)) / len(games))
            named = None if seat is None else seat + 1
            found.append(Prospect(named, prizes[number], chance, margin, fmean(turns[number])))
    return found


def key_prospects(games: Sequence[Future], prizes: dict[int, Prize]) -> tuple[Prospect, ...]:
    """The cards and the nobles that the winner's score most often rests on."""
    found = prospects_of([game for game in games if any(game.shares)], prizes, None)
    cards = [one for one in found if one.prize.kind not in ("noble", "development")]
    nobles = [one for one in found if one.prize.kind == "noble"]
    groups = cards[:KEY_CARDS], nobles[:KEY_NOBLES]
    return tuple(one for group in groups for one in sorted(group, key=lambda one: -one.chance))


def key_sentence(key: Sequence[Prospect]) -> Sentence:
    heading = "What matters on this board"
    return say("the winner gets {}{}.", _listed(key), _doubt(key), heading=heading)


def _listed(prospects: Sequence[Prospect]) -> list[Span]:
    return joined(phrase("{} ({})", brief(one.prize), roughly(one.chance)) for one in prospects)


def _doubt(prospects: Sequence[Prospect]) -> str:
    return f",{' each' * (len(prospects) > 1)} {give_or_take(max(p.margin for p in prospects))}"


def roughly(chance: float) -> str:
    """To the nearest 5%. A sample of games never shows that something is certain."""
    return f"{min(max(5 * round(20 * chance), 5), 95)}%"
