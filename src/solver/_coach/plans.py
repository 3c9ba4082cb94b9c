"""The plan: each seat's way to win, what it is likely to get, and when the game ends."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from solver._engine.playouts import PlayedOut, PlayoutResult, Playouts
from solver._model.explaining import (
    LIKELY_CHANCE,
    Prize,
    Sentence,
    Span,
    joined,
    phrase,
    prizes_won,
    say,
    seat_name,
)
from solver._stats import Z_90, standard_error
from solver._text import plural

MIN_LISTED_CHANCE = 0.1  # a less likely prize is no prospect
ROUTE_PRIZES = 3  # the most in a seat's way to win
MIN_ROUTE_GAMES = 3  # a prize that is in fewer of a seat's wins may be there by accident
MIN_FIRST_WORTH = 1.5  # in points; a lesser prize is no way to win by itself
MIN_ROUTE_WORTH = (
    0.3  # a later prize is left out if it is worth less than this part of the first one
)
DISTANT_TURNS, DISTANT_PRIZES = 10, 2  # so far from the end, no more than so many are named
KEY_CARDS, KEY_NOBLES = 2, 1  # how many are named as what matters on an opening board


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
    # For each seat, the prizes that it gets together in the games that it wins, the weightiest
    # first. Their chances and turns are those of these games. What the move takes is left out.
    routes: tuple[tuple[Prospect, ...], ...] = ()
    scores: tuple[int, ...] = ()  # after the move
    target: int = 0

    def gains(self, most: int = ROUTE_PRIZES) -> Sentence | None:
        """Each seat's way to win, by up to `most` prizes in the order that they come."""
        seats = len(self.routes)
        most = min(most, DISTANT_PRIZES) if self.turns >= DISTANT_TURNS else most
        parts: list[list[Span]] = []
        for seat in ((self.mover + step - 1) % seats + 1 for step in range(seats)):
            if route := sorted(self.routes[seat - 1][:most], key=_order_of_arrival):
                template = "{}'s is {}{}" if parts else "{}'s way to win is {}{}"
                prizes = joined((p.prize for p in route), ", ", ", then ")
                parts.append(phrase(template, seat_name(seat), prizes, self._total(seat, route)))
        return say("{}.", joined(parts, ". ", ". "), heading="Plan") if parts else None

    def _total(self, seat: int, route: Sequence[Prospect]) -> str:
        score, gain = self.scores[seat - 1], sum(p.prize.points for p in route)
        return f", which makes {score + gain}" if score < self.target <= score + gain else ""

    def length(self) -> Sentence:
        if self.high == 1:
            return say("This is likely to be {}'s last turn.", seat_name(self.mover))
        each = " each" * (len(self.prospects) > 1)
        spread = f" ({self.low} to {self.high})" * (self.low < self.high)
        return say("The game ends in about {}.", f"{plural(self.turns, 'turn')}{each}{spread}")

    def to_dict(self) -> dict[str, Any]:
        return {
            "prospects": [[p.to_dict() for p in of_seat] for of_seat in self.prospects],
            "routes": [[p.to_dict() for p in of_seat] for of_seat in self.routes],
            **{key: getattr(self, key) for key in ("turns", "low", "high", "games")},
        }


def _order_of_arrival(prospect: Prospect) -> tuple[float, bool]:
    """Within one turn, a noble follows the card that brings it."""
    return round(prospect.turn, 1), prospect.prize.kind == "noble"


def plan_of(playouts: Playouts, move: PlayedOut) -> Plan:
    games, view = move.games, playouts.view
    lengths = sorted(game.turns for game in games)
    low, turns, high = (lengths[len(games) * tenths // 10] for tenths in (1, 5, 9))
    taken = prizes_won(move.ranked.move)
    left = {number: prize for number, prize in playouts.prizes.items() if number not in taken}
    seats = range(view.players)
    return Plan(
        mover=playouts.seat + 1,
        prospects=tuple(tuple(prospects_of(games, playouts.prizes, seat)) for seat in seats),
        turns=turns,
        low=low,
        high=high,
        games=len(games),
        routes=tuple(_route(games, left, seat) for seat in seats),
        scores=view.play(move.ranked.move).scores,
        target=view.board.target,
    )


def _route(
    games: Sequence[PlayoutResult], prizes: dict[int, Prize], seat: int
) -> tuple[Prospect, ...]:
    """Each prize is picked from the wins that have all the earlier ones, so they go together."""
    # A solo game that is seldom won still has a best way to play it.
    wins = [game for game in games if game.shares[seat] or len(game.shares) == 1]
    route: list[int] = []
    matching = wins
    while len(route) < ROUTE_PRIZES:
        counts = Counter(n for game in matching for n, owner in game.claims if owner == seat)
        least_games = max(MIN_ROUTE_GAMES, LIKELY_CHANCE * len(matching))
        least_worth = MIN_ROUTE_WORTH * prizes[route[0]].worth if route else MIN_FIRST_WORTH
        weights = {
            number: prize.worth * counts[number]
            for number, prize in prizes.items()
            if number not in route and counts[number] >= least_games and prize.worth >= least_worth
        }
        if not weights:
            break
        route.append(max(weights, key=weights.__getitem__))
        matching = [game for game in matching if (route[-1], seat) in game.claims]
    turns = {n: [g.claims[n, seat] for g in wins if (n, seat) in g.claims] for n in route}
    return tuple(_prospect(seat + 1, prizes[n], turns[n], len(wins)) for n in route)


def prospects_of(
    games: Sequence[PlayoutResult], prizes: dict[int, Prize], seat: int | None
) -> list[Prospect]:
    """Those of a seat (from 0), or else of each game's winner, by worth times chance."""
    turns = defaultdict(list)
    for game in games:
        wanted = game.shares.index(max(game.shares)) if seat is None else seat
        for (prize, owner), turn in game.claims.items():
            if owner == wanted:
                turns[prize].append(turn)
    return [
        _prospect(None if seat is None else seat + 1, prizes[number], turns[number], len(games))
        for number in sorted(turns, key=lambda n: -len(turns[n]) * prizes[n].worth)
        if len(turns[number]) >= MIN_LISTED_CHANCE * len(games)
    ]


def _prospect(seat: int | None, prize: Prize, turns: Sequence[int], games: int) -> Prospect:
    """`turns` has one entry for each of the games in which the seat got the prize."""
    won = [index < len(turns) for index in range(games)]
    margin = Z_90 * standard_error(won, prior_squares=2)
    return Prospect(seat, prize, len(turns) / games, margin, fmean(turns))


def key_prospects(games: Sequence[PlayoutResult], prizes: dict[int, Prize]) -> tuple[Prospect, ...]:
    """The cards and the nobles that the winner's score most often rests on."""
    prospects = prospects_of([game for game in games if any(game.shares)], prizes, None)
    cards = [p for p in prospects if p.prize.kind not in ("noble", "development")]
    nobles = [p for p in prospects if p.prize.kind == "noble"]
    groups = cards[:KEY_CARDS], nobles[:KEY_NOBLES]
    return tuple(p for group in groups for p in sorted(group, key=lambda p: -p.chance))


def key_sentence(key: Sequence[Prospect]) -> Sentence:
    prizes: list[Span] = joined(prospect.prize for prospect in key)
    return say("the winner most often gets {}.", prizes, heading="What matters on this board")
