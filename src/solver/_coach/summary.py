"""How one player does over many games."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from math import hypot, log, sqrt
from typing import Any, NamedTuple

from solver._coach.report import DIGITS, Review, Turn
from solver.text import plural

ENOUGH_GAMES = 5  # for an interval over games
PHASES = "opening", "middle", "end"  # thirds of a game's moves
# A decided game leaves little to lose, so levels are told apart by the open positions alone.
OPEN = 0.15, 0.85
FEWEST_OPEN_MOVES = 15
# The loss per open move of levels 1 to 7, by game and seats. `bench/losses.py` prints these.
LEVEL_LOSSES: dict[tuple[str, int], tuple[float, ...]] = {
    ("splendor", 2): (0.09, 0.08, 0.06, 0.04, 0.03, 0.02, 0.01),
}


@dataclass(frozen=True, slots=True)
class Average:
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float
    count: int


class _Played(NamedTuple):
    review: Review
    seat: int
    turns: list[Turn]


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    me: str | int
    games: int
    mistakes: int
    loss: Average  # per move
    phases: dict[str, Average]
    kinds: dict[str, Average]  # by the action played, the costliest in all first
    by_game: tuple[float, ...]
    halves: tuple[Average, Average] | None  # the earlier games, and the later
    level: Average | None
    luck: Average  # per game
    notes: tuple[str, ...]

    @property
    def trend(self) -> str | None:
        """One of "better", "worse" and "unclear"; None with too few games."""
        if self.halves is None:
            return None
        early, late = self.halves
        if abs(late.value - early.value) <= hypot(early.high - early.value, late.high - late.value):
            return "unclear"
        return "better" if late.value < early.value else "worse"

    def to_dict(self) -> dict[str, Any]:
        return {
            "me": self.me,
            "games": self.games,
            "moves": self.loss.count,
            "mistakes": self.mistakes,
            "loss_per_move": self.loss.value,
            "low": self.loss.low,
            "high": self.loss.high,
            "phases": {name: asdict(loss) for name, loss in self.phases.items()},
            "kinds": {name: asdict(loss) for name, loss in self.kinds.items()},
            "by_game": list(self.by_game),
            "halves": self.halves and [asdict(half) for half in self.halves],
            "trend": self.trend,
            "level": self.level and asdict(self.level),
            "luck": asdict(self.luck),
            "notes": list(self.notes),
        }


def summarise(reviews: Iterable[Review], me: str | int) -> Summary:
    seated = [(review, review.seat_of(me)) for review in reviews]
    played = [_Played(r, seat, [t for t in r.turns if t.seat == seat]) for r, seat in seated]
    games = [game for game in played if game.turns]
    notes = [
        f"{game.review.source or 'A game'} is not counted: the player makes no move in it."
        for game in played
        if not game.turns
    ]
    if len(games) < ENOUGH_GAMES:
        notes.append(
            f"With fewer than {ENOUGH_GAMES} games, the intervals take each move as independent, "
            "so they may be too narrow."
        )
    actions = sorted({turn.move.parts.action for game in games for turn in game.turns})
    kinds = {name: _loss(games, lambda t, _, a=name: t.move.parts.action == a) for name in actions}
    phases = {
        name: _loss(games, lambda t, r, n=third: 3 * (t.number - 1) // len(r.turns) == n)
        for third, name in enumerate(PHASES)
    }
    half = len(games) // 2
    return Summary(
        me=me,
        games=len(games),
        mistakes=sum(turn.mistake for game in games for turn in game.turns),
        loss=_loss(games),
        phases={name: loss for name, loss in phases.items() if loss.count},
        kinds=dict(sorted(kinds.items(), key=lambda kind: -kind[1].value * kind[1].count)),
        by_game=tuple(_loss([game]).value for game in games),
        halves=(_loss(games[:half]), _loss(games[half:])) if half > 1 else None,
        level=_level(games, notes),
        luck=average([[game.review.ledger.luck[game.seat - 1]] for game in games], -1),
        notes=tuple(notes),
    )


def average(groups: Sequence[Sequence[float]], least: float = 0) -> Average:
    """The figures of a group may hang together, so enough groups are the units of evidence."""
    groups = [group for group in groups if group]
    if len(groups) < ENOUGH_GAMES:
        groups = [[figure] for group in groups for figure in group]
    count, free = sum(map(len, groups)), len(groups) - 1
    mean = sum(map(sum, groups)) / max(count, 1)
    reach = 2.0
    if free > 0:
        squares = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
        student = 1.96 + 2.4 / free + 2.4 / free**2 + 6 / free**4  # 95%, to within 2%
        reach = student * sqrt(squares * len(groups) / free) / count
    bounds = mean, max(mean - reach, min(least, mean)), min(mean + reach, max(1, mean))
    value, low, high = (round(figure, DIGITS) for figure in bounds)
    return Average(value, low, high, count)


def _loss(games: Sequence[_Played], counts: Callable[..., bool] = lambda *_: True) -> Average:
    return average([[t.loss for t in game.turns if counts(t, game.review)] for game in games])


def is_open(turn: Turn, *_: object) -> bool:
    return OPEN[0] <= turn.win[turn.seat - 1] <= OPEN[1]


def _level(games: Sequence[_Played], notes: list[str]) -> Average | None:
    for kind, losses in LEVEL_LOSSES.items():
        fitting = [g for g in games if (g.review.final.game, g.review.final.players) == kind]
        if not fitting:
            continue
        loss = _loss(fitting, is_open)
        if loss.count < FEWEST_OPEN_MOVES:
            notes.append(f"A level takes {FEWEST_OPEN_MOVES} moves in games that were still open.")
            return None
        if len(fitting) < len(games):
            notes.append(
                f"The level rests on {plural(len(fitting), 'game')} of two-player Splendor."
            )
        value, low, high = (_place(one, losses) for one in (loss.value, loss.high, loss.low))
        return Average(value, low, high, loss.count)
    notes.append("No level is given: levels are calibrated only for two-player Splendor.")
    return None


def _place(loss: float, losses: Sequence[float]) -> float:
    """Between two levels it goes by the logarithm, and it stops at the first and the last."""
    for level, (weaker, stronger) in enumerate(pairwise(losses), 1):
        if loss > stronger:
            return round(level + max(log(weaker / loss), 0) / log(weaker / stronger), 1)
    return float(len(losses))
