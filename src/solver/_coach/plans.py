"""The plan: what each seat is likely to get, and when the game ends."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import Any

from solver._coach.playouts import Future
from solver._games.explainer import Prize
from solver.text import listing, plural

NINE_IN_TEN = 1.645  # standard errors
LISTED, LIKELY = 0.1, 0.3  # the least chance for the data, and for a sentence
KEY_CARDS, KEY_NOBLES = 3, 2


@dataclass(frozen=True, slots=True)
class Prospect:
    """A card or a noble now in sight, and the chance that a seat gets it."""

    seat: int | None  # None stands for whoever wins
    kind: str
    name: str
    words: str
    chance: float
    margin: float  # other games land this close to the chance, nine times in ten
    turn: float  # on which of the seat's turns on average, the next being 1

    def __str__(self) -> str:
        return f"{self.words} ({roughly(self.chance)})"

    def to_dict(self) -> dict[str, Any]:
        named = {"seat": self.seat, "kind": self.kind, "name": self.name}
        return named | {key: round(getattr(self, key), 3) for key in ("chance", "margin", "turn")}


@dataclass(frozen=True, slots=True)
class Plan:
    """What came of games played out after a move."""

    mover: int
    prospects: tuple[tuple[Prospect, ...], ...]  # by seat, the weightiest first
    turns: int  # the mover's until the end, this one included: the median
    low: int  # eight games in ten took from `low` to `high`
    high: int
    games: int

    def gains(self, most: int = 3) -> str:
        """Each seat's likeliest gains, in the order that they come. Empty if there are none."""
        seats, parts, named = len(self.prospects), [], []
        for seat in ((self.mover + step - 1) % seats + 1 for step in range(seats)):
            likely = [one for one in self.prospects[seat - 1] if one.chance >= LIKELY]
            # What the move itself takes is no news.
            news = [one for one in likely if (seat, one.turn, one.chance) != (self.mover, 1, 1)]
            if ordered := sorted(news[:most], key=lambda one: one.turn):
                parts.append(f"p{seat} gets {listing(map(str, ordered))}")
                named += ordered
        return f"Plan ({_give_or_take(named)}): {'; '.join(parts)}." if parts else ""

    def length(self) -> str:
        if self.high == 1:
            return f"This is likely to be p{self.mover}'s last turn."
        each = " each" * (len(self.prospects) > 1)
        spread = f" ({self.low} to {self.high})" * (self.low < self.high)
        return f"The game ends in about {plural(self.turns, 'turn')}{each}{spread}."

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
    turns = defaultdict(list)
    for game in games:
        for prize, (owner, turn) in game.claims.items():
            if game.shares[owner] if seat is None else owner == seat:
                turns[prize].append(turn)
    found = []
    for number in sorted(turns, key=lambda n: -len(turns[n]) * prizes[n].worth):
        kind, name, label, *_ = prizes[number]
        if (chance := len(turns[number]) / len(games)) >= LISTED:
            margin = NINE_IN_TEN * sqrt((chance * (1 - chance) + 2 / len(games)) / len(games))
            who = None if seat is None else seat + 1
            found.append(Prospect(who, kind, name, label, chance, margin, fmean(turns[number])))
    return found


def key_prospects(games: Sequence[Future], prizes: dict[int, Prize]) -> tuple[Prospect, ...]:
    """The cards and the nobles that the winner's score most often rests on."""
    found = prospects_of([game for game in games if any(game.shares)], prizes, None)
    cards = [one for one in found if one.kind not in ("noble", "development")]
    nobles = [one for one in found if one.kind == "noble"]
    groups = cards[:KEY_CARDS], nobles[:KEY_NOBLES]
    return tuple(one for group in groups for one in sorted(group, key=lambda one: -one.chance))


def key_words(key: Sequence[Prospect]) -> str:
    gains = listing(map(str, key))
    return f"What matters on this board ({_give_or_take(key)}): the winner gets {gains}."


def _give_or_take(prospects: Sequence[Prospect]) -> str:
    return f"chances +/- {100 * max(one.margin for one in prospects):.0f}"


def roughly(chance: float) -> str:
    """To the nearest 5%. A sample of games never shows that something is certain."""
    return f"{min(max(5 * round(20 * chance), 5), 95)}%"
