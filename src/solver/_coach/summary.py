"""How one player does over many games: losses, their causes and trend, luck and level."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from math import hypot
from statistics import fmean
from typing import Any, NamedTuple

from solver._coach.grades import DIGITS, Turn
from solver._coach.report import Review, mistakes_in_moves
from solver._coach.story import CauseCount, accuracy_of, causes_of, costliest_habit
from solver._errors import InputError
from solver._model.position import game_title
from solver._stats import clustered_mean
from solver._text import plural

PHASES = "opening", "middle", "end"  # thirds of a game's moves
MIN_INTERVAL_GAMES = 5  # with fewer, an interval takes each move as one observation
MIN_TREND_GAMES = 4
MIN_LEVEL_MOVES = 15
TREND_WORDS = {"better": "improving", "worse": "getting worse", "unclear": "no clear change"}


@dataclass(frozen=True, slots=True)
class Average:
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float
    count: int

    def words(self, *, signed: bool = False) -> str:
        """In points of win chance, such as "2.1 (1.4 to 2.8)". One observation has no interval."""
        return str(Finding("", *self.value_and_interval(signed=signed)))

    def value_and_interval(self, *, signed: bool = False) -> tuple[str, str]:
        spec = "+.1f" if signed else ".1f"
        value, low, high = (format(100 * x, spec) for x in (self.value, self.low, self.high))
        return value, f"{low} to {high}" if self.count > 1 else ""


def average(
    by_game: Iterable[Sequence[float]], least: float = 0, min_games: int = MIN_INTERVAL_GAMES
) -> Average:
    """Each game is one observation if there are `min_games`, and otherwise each figure is.

    The interval is cut to the range from `least` to 1.
    """
    groups = [figures for figures in by_game if figures]
    if len(groups) < min_games:
        groups = [[figure] for figures in groups for figure in figures]
    mean, low, high = clustered_mean(groups)
    low, high = max(low, min(least, mean)), min(high, max(1, mean))
    count = sum(map(len, groups))
    return Average(round(mean, DIGITS), round(low, DIGITS), round(high, DIGITS), count)


class Finding(NamedTuple):
    """One headline of a summary, in words. `str()` gives the value with its detail."""

    title: str
    value: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.detail else self.value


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
    accuracy: float | None
    luck: float
    costliest: int | None  # the number of the worst mistake

    @property
    def result_words(self) -> str:
        return {True: "won", False: "lost", None: "unfinished"}[self.won]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"result_words": self.result_words}


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """One player's games. Losses and luck are shares of the win."""

    me: str | int
    game: str | None  # such as "splendor"; None if it covers different games, or none
    games: int
    mistakes: int
    loss: Average  # per move
    phases: dict[str, Average]
    kinds: dict[str, Average]  # by the action played, the costliest in all first
    causes: tuple[CauseCount, ...]  # of the mistakes, the costliest in all first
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
    def title(self) -> str:
        return game_title(self.game) if self.game else "All games"

    @property
    def count_words(self) -> str:
        """Such as "3 games, 5 mistakes in 80 moves"."""
        return f"{plural(self.games, 'game')}, {mistakes_in_moves(self.mistakes, self.loss.count)}"

    @property
    def findings(self) -> list[Finding]:
        """The loss per move, trend, level, luck and costliest habit, as a front end shows them."""
        apart = "told for each game apart", ""
        mixed = self.game is None and self.games > 0
        trend = apart if mixed else ("too few games to tell", "")
        if self.halves and self.trend:
            early, late = (f"{100 * half.value:.1f}" for half in self.halves)
            trend = TREND_WORDS[self.trend], f"{early} in the earlier games, {late} in the later"
        level = apart if mixed else ("too few moves to tell", "")
        if self.level:
            bounds: dict[float | None, str] = {1: " or weaker", self.top_level: " or stronger"}
            name = f"roughly level {round(self.level.value)}{bounds.get(self.level.value, '')}"
            level = name, f"{self.level.low:.1f} to {self.level.high:.1f}"
        findings = [
            Finding("Loss per move", *self.loss.value_and_interval()),
            Finding("Trend", *trend),
            Finding("Plays like", *level),
            Finding("Luck per game", *self.luck.value_and_interval(signed=True)),
        ]
        if habit := costliest_habit(self.causes):
            findings.append(Finding("Costliest habit", habit.title, habit.cost_words))
            findings.append(Finding("To practise", habit.practice))
        return findings

    def to_dict(self) -> dict[str, Any]:
        return {
            "me": self.me,
            "game": self.game,
            "title": self.title,
            "games": self.games,
            "moves": self.loss.count,
            "mistakes": self.mistakes,
            "loss_per_move": self.loss.value,
            "low": self.loss.low,
            "high": self.loss.high,
            "phases": {name: asdict(loss) for name, loss in self.phases.items()},
            "kinds": {name: asdict(loss) for name, loss in self.kinds.items()},
            "causes": [cause.to_dict() for cause in self.causes],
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


class _PlayersGame(NamedTuple):
    number: int  # its index among the reviews
    review: Review
    seat: int
    turns: list[Turn]  # only the player's


def summarise(
    reviews: Iterable[Review],
    me: str | int,
    earlier_notes: Iterable[str] = (),
    only: str | None = None,
) -> Summary:
    """The reviews must hold no copies, and go from the earliest. `only` is a game's name.

    A loss in one game says nothing of a loss in another. So a summary that covers different games
    has no trend, level or causes.
    """
    games: list[_PlayersGame] = []
    notes = list(earlier_notes)
    for number, review in enumerate(reviews):
        if only not in (None, review.final.game):
            continue
        try:
            seat = review.seat_of(me)
        except InputError:
            seat = None
        turns = [turn for turn in review.turns if turn.seat == seat]
        if seat and turns:
            games.append(_PlayersGame(number, review, seat, turns))
        else:
            cause = "makes no move in it" if seat else "has no seat of their own in it"
            notes.append(f"{review.source or 'A game'} is not counted: the player {cause}.")
    if len(games) < MIN_INTERVAL_GAMES:
        notes.append(
            f"With fewer than {MIN_INTERVAL_GAMES} games, the intervals take each move as "
            "independent, so they may be too narrow."
        )
    game_names = {game.review.final.game for game in games}
    mixed = len(game_names) > 1
    comparable = [] if mixed else games
    level, top_level = _estimate_level([game.turns for game in comparable]) or (None, None)
    if level is None and not mixed:
        notes.append(f"A level needs {MIN_LEVEL_MOVES} moves in which the search saw a choice.")
    trend_games, trend_note = _games_for_trend(comparable)
    notes += filter(None, [trend_note])
    early, late = trend_games[: len(trend_games) // 2], trend_games[len(trend_games) // 2 :]
    half_of = {game.number: half for half, part in enumerate((early, late)) for game in part}
    mistakes = [turn for game in comparable for turn in game.turns if turn.mistake]
    if without_cause := sum(turn.cause is None for turn in mistakes):
        count = plural(without_cause, "mistake")
        notes.append(f"The causes leave out {count} of older saved reviews; deepen those.")

    def kind(turn: Turn, review: Review) -> str:
        action = turn.move.parts.action
        return f"{review.final.game} {action}" if mixed else action

    kinds = sorted(_losses_by(kind, games).items())
    phases = _losses_by(_phase, games)
    return Summary(
        me=me,
        game=game_names.pop() if len(game_names) == 1 else None,
        games=len(games),
        mistakes=sum(turn.mistake for game in games for turn in game.turns),
        loss=_loss(games),
        phases={phase: phases[phase] for phase in PHASES if phase in phases},
        kinds=dict(sorted(kinds, key=lambda item: -item[1].value * item[1].count)),
        causes=causes_of(mistakes),
        by_game=tuple(_game_line(game, half_of.get(game.number)) for game in games),
        # Each game is one observation however few they are, or one bad game would pass for a trend.
        halves=(_loss(early, min_games=2), _loss(late, min_games=2)) if trend_games else None,
        level=level,
        top_level=top_level,
        luck=average([[game.review.ledger.luck[game.seat - 1]] for game in games], least=-1),
        notes=tuple(notes),
    )


def _loss(games: Sequence[_PlayersGame], min_games: int = MIN_INTERVAL_GAMES) -> Average:
    return average(([turn.loss for turn in game.turns] for game in games), min_games=min_games)


def _losses_by(
    label: Callable[[Turn, Review], str], games: Sequence[_PlayersGame]
) -> dict[str, Average]:
    """The average loss of the turns that have each label."""
    losses: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        for turn in game.turns:
            losses[label(turn, game.review)][game.number].append(turn.loss)
    return {name: average(by_game.values()) for name, by_game in losses.items()}


def _phase(turn: Turn, review: Review) -> str:
    return PHASES[len(PHASES) * (turn.number - 1) // len(review.turns)]


def _games_for_trend(games: list[_PlayersGame]) -> tuple[list[_PlayersGame], str | None]:
    """The games that the trend is taken from, and a note if dates do not order them all."""
    if len(games) < MIN_TREND_GAMES:
        return [], None
    dated = [game for game in games if game.review.date]
    if len(dated) == len(games):
        return games, None
    undated = plural(len(games) - len(dated), "game")
    if len(dated) >= MIN_TREND_GAMES:
        return dated, f"The trend leaves out {undated} without a date."
    order = "in the order given, which in a folder is by file name"
    return games, f"The trend takes {undated} without a date {order}."


def _game_line(game: _PlayersGame, half: int | None) -> GameLine:
    review, seat = game.review, game.seat
    return GameLine(
        game=game.number,
        source=review.source,
        line=review.line,
        half=half,
        seat=seat,
        won=None if review.winners is None else seat in review.winners,
        loss=_loss([game]).value,
        accuracy=accuracy_of(game.turns),
        luck=review.ledger.luck[seat - 1],
        costliest=next((turn.number for turn in review.costliest(seat)), None),
    )


def _estimate_level(games: Sequence[Sequence[Turn]]) -> tuple[Average, int] | None:
    """The level that loses as much as the player does, and the highest level that was tried.

    The levels were asked for their moves in the player's own positions, and one search judged all
    of them alike. So there is no table to calibrate for each game, network and length of search.
    """
    games = [[turn for turn in game if len(turn.level_losses) > 1] for game in games]
    turns = [turn for game in games for turn in game]
    if len(turns) < MIN_LEVEL_MOVES:
        return None
    top_level = min(len(turn.level_losses) for turn in turns)
    means = [fmean(turn.level_losses[level] for turn in turns) for level in range(top_level)]
    # By chance, a level may lose more than the one below it. Averaging the running minimum from
    # the weakest level and the running maximum from the strongest gives losses that never rise.
    lower, upper = accumulate(means, min), reversed([*accumulate(reversed(means), max)])
    level_losses = [(low + high) / 2 for low, high in zip(lower, upper, strict=True)]
    if level_losses[0] == level_losses[-1]:  # nothing was at stake
        return None
    loss = fmean(turn.first_loss for turn in turns)
    level = _level_with_loss(loss, level_losses)
    nearest = round(level) - 1
    gap = average([[t.first_loss - t.level_losses[nearest] for t in game] for game in games], -1)
    half_width = gap.high - gap.value
    low, high = (_level_with_loss(loss + side * half_width, level_losses) for side in (1, -1))
    return Average(level, low, high, len(turns)), top_level


def _level_with_loss(loss: float, level_losses: Sequence[float]) -> float:
    """Interpolates between the levels, and stops at the first and the last."""
    if loss >= level_losses[0]:
        return 1.0
    for level in range(1, len(level_losses)):
        weaker, stronger = level_losses[level - 1], level_losses[level]
        if loss > stronger:
            return round(level + (weaker - loss) / (weaker - stronger), 1)
    return float(len(level_losses))
