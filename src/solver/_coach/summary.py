"""How one player does over many games."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from math import hypot
from typing import Any, NamedTuple

from solver._coach.averages import ENOUGH_GAMES, Average, average
from solver._coach.players import plays_in
from solver._coach.report import Review, Turn, mistakes_in_moves
from solver._coach.strength import FEWEST_CHOICES, level_of
from solver._text import plural

PHASES = "opening", "middle", "end"  # thirds of a game's moves
TREND_GAMES = 4  # the fewest that can show a trend
TREND_WORDS = {"better": "improving", "worse": "getting worse", "unclear": "no clear change"}


class Finding(NamedTuple):
    """One headline of a summary, in words. `str()` gives the value with its detail."""

    title: str
    value: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.detail else self.value


class _Played(NamedTuple):
    place: int
    review: Review
    seat: int
    turns: list[Turn]


@dataclass(frozen=True, slots=True, kw_only=True)
class GameLine:
    """One game, for one player."""

    game: int  # its index among the reviews
    source: str | None
    line: int | None  # where it begins, if that file holds several games
    half: int | None  # of the trend: 0 for the earlier games, 1 for the later, None for neither
    seat: int
    won: bool | None  # None if it has no result
    loss: float  # per move
    luck: float
    costliest: int | None  # the number of the worst mistake

    @property
    def result_words(self) -> str:
        return {True: "won", False: "lost", None: "unfinished"}[self.won]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"result_words": self.result_words}


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    me: str | int
    games: int
    mistakes: int
    loss: Average  # per move
    phases: dict[str, Average]
    kinds: dict[str, Average]  # by the action played, the costliest in all first
    by_game: tuple[GameLine, ...]
    halves: tuple[Average, Average] | None  # the earlier games, and the later
    level: Average | None
    top_level: int | None  # the highest that the searches could judge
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

    @property
    def count_words(self) -> str:
        """Such as "3 games, 5 mistakes in 80 moves"."""
        return f"{plural(self.games, 'game')}, {mistakes_in_moves(self.mistakes, self.loss.count)}"

    @property
    def findings(self) -> list[Finding]:
        """The loss per move, the trend, the level and the luck, as a front end shows them."""
        trend = "too few games to tell", ""
        if self.halves and self.trend:
            early, late = (f"{100 * half.value:.1f}" for half in self.halves)
            trend = TREND_WORDS[self.trend], f"{early} in the earlier games, {late} in the later"
        level = "too few moves to tell", ""
        if self.level:
            bounds: dict[float | None, str] = {1: " or weaker", self.top_level: " or stronger"}
            name = f"roughly level {round(self.level.value)}{bounds.get(self.level.value, '')}"
            level = name, f"{self.level.low:.1f} to {self.level.high:.1f}"
        return [
            Finding("Loss per move", *self.loss.value_and_interval()),
            Finding("Trend", *trend),
            Finding("Plays like", *level),
            Finding("Luck per game", *self.luck.value_and_interval(signed=True)),
        ]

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
            "by_game": [line.to_dict() for line in self.by_game],
            "halves": self.halves and [asdict(half) for half in self.halves],
            "trend": self.trend,
            "level": self.level and asdict(self.level),
            "top_level": self.top_level,
            "luck": asdict(self.luck),
            "count_words": self.count_words,
            "findings": [finding._asdict() for finding in self.findings],
            "notes": list(self.notes),
        }


def summarise(
    reviews: Iterable[Review], me: str | int, earlier_notes: Iterable[str] = ()
) -> Summary:
    """The reviews are of different games, from the earliest."""
    games: list[_Played] = []
    notes = list(earlier_notes)
    for place, review in enumerate(reviews):
        seat = review.seat_of(me) if plays_in(review.names, me) else None
        turns = [turn for turn in review.turns if turn.seat == seat]
        if seat and turns:
            games.append(_Played(place, review, seat, turns))
        else:
            cause = "makes no move in it" if seat else "has no seat of their own in it"
            notes.append(f"{review.source or 'A game'} is not counted: the player {cause}.")
    if len(games) < ENOUGH_GAMES:
        notes.append(
            f"With fewer than {ENOUGH_GAMES} games, the intervals take each move as independent, "
            "so they may be too narrow."
        )
    mixed = len({game.review.final.game for game in games}) > 1

    def kind(turn: Turn) -> str:
        return f"{turn.position.game} " * mixed + turn.move.parts.action

    names = sorted({kind(turn) for game in games for turn in game.turns})
    kinds = {name: _loss(games, lambda t, _, n=name: kind(t) == n) for name in names}
    phases = {
        name: _loss(games, lambda t, r, n=third: 3 * (t.number - 1) // len(r.turns) == n)
        for third, name in enumerate(PHASES)
    }
    level, top = level_of([game.turns for game in games]) or (None, None)
    if level is None:
        notes.append(f"A level needs {FEWEST_CHOICES} moves in which the search saw a choice.")
    ordered, caution = _for_trend(games)
    notes += filter(None, [caution])
    early, late = ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]
    half_of = {game.place: half for half, part in enumerate((early, late)) for game in part}
    return Summary(
        me=me,
        games=len(games),
        mistakes=sum(turn.mistake for game in games for turn in game.turns),
        loss=_loss(games),
        phases={name: loss for name, loss in phases.items() if loss.count},
        kinds=dict(sorted(kinds.items(), key=lambda kind: -kind[1].value * kind[1].count)),
        by_game=tuple(_line(game, half_of.get(game.place)) for game in games),
        halves=(_half(early), _half(late)) if ordered else None,
        level=level,
        top_level=top,
        luck=average([[game.review.ledger.luck[game.seat - 1]] for game in games], -1),
        notes=tuple(notes),
    )


def _for_trend(games: list[_Played]) -> tuple[list[_Played], str | None]:
    """The games that the trend is taken from, and a note if dates do not order them all."""
    if len(games) < TREND_GAMES:
        return [], None
    dated = [game for game in games if game.review.date]
    if len(dated) == len(games):
        return games, None
    undated = plural(len(games) - len(dated), "game")
    if len(dated) >= TREND_GAMES:
        return dated, f"The trend leaves out {undated} without a date."
    order = "in the order given, which in a folder is by file name"
    return games, f"The trend takes {undated} without a date {order}."


def _line(game: _Played, half: int | None) -> GameLine:
    review, seat = game.review, game.seat
    return GameLine(
        game=game.place,
        source=review.source,
        line=review.line,
        half=half,
        seat=seat,
        won=None if review.winners is None else seat in review.winners,
        loss=_loss([game]).value,
        luck=review.ledger.luck[seat - 1],
        costliest=next((turn.number for turn in review.costliest(seat)), None),
    )


def _half(games: Sequence[_Played]) -> Average:
    """Each game is one observation however few they are, or one bad game would pass for a trend."""
    return average([[turn.loss for turn in game.turns] for game in games], enough=2)


def _loss(games: Sequence[_Played], counts: Callable[..., bool] = lambda *_: True) -> Average:
    return average([[t.loss for t in game.turns if counts(t, game.review)] for game in games])
