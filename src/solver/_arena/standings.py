"""The result of a round robin: its ratings, and its report as JSON, as text and as a plot."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from solver._arena.ratings import PairScores, fit_ratings, is_connected
from solver._arena.results import MatchResult, game_text, origin_text, percent_text
from solver._errors import InputError
from solver._plots import PlotFile
from solver._text import escape_controls, listing, plural

Pair: TypeAlias = tuple[int, int]  # the numbers of a match's A and B, from 1


class Rating(NamedTuple):
    """A player's Elo above the mean of all the players, with its 95% interval."""

    player: str
    elo: float
    low: float
    high: float
    number: int  # the player's place in the list that was given, from 1
    games: int
    forfeits: int


class Standings:
    """The result of a round robin so far. `matches` has the MatchResult of each pair."""

    def __init__(self, players: Sequence[str], matches: dict[Pair, MatchResult]) -> None:
        self.players = tuple(players)
        self.matches = matches
        self.notes: list[str] = []  # from reading the given positions, or resuming

    @property
    def games(self) -> int:
        return sum(result.games for result in self.matches.values())

    @property
    def planned(self) -> int:
        return sum(result.planned for result in self.matches.values())

    @property
    def forfeits(self) -> int:
        return sum(result.forfeits for result in self.matches.values())

    @property
    def ratings(self) -> list[Rating]:
        """The best player first. It is empty until the games link every player to the others."""
        scores = [
            PairScores(a - 1, b - 1, result.deal_scores)
            for (a, b), result in self.matches.items()
            if result.deals
        ]
        both_ways = [link for a, b, _ in scores for link in ((a, b), (b, a))]
        if not is_connected(len(self.players), both_ways):
            return []
        elos = fit_ratings(len(self.players), scores, self.matches[1, 2].config.rotation)
        ratings = []
        for number, (name, elo) in enumerate(zip(self.players, elos, strict=True), 1):
            own = {pair: result for pair, result in self.matches.items() if number in pair}
            games = sum(result.games for result in own.values())
            forfeits = sum(own[pair].sides[pair.index(number)].forfeits for pair in own)
            ratings.append(Rating(name, *elo, number, games, forfeits))
        return sorted(ratings, key=lambda rating: -round(rating.elo, 6))  # ties keep their order

    @property
    def swept(self) -> bool:
        """Whether some players won all their games against the rest, so their lead has no bound."""
        scored_against = []
        for (a, b), result in self.matches.items():
            if result.deals and result.score.value > 0:
                scored_against.append((a - 1, b - 1))
            if result.deals and result.score.value < 1:
                scored_against.append((b - 1, a - 1))
        return bool(self.ratings) and not is_connected(len(self.players), scored_against)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ratings": [
                rating._asdict()
                | {key: round(getattr(rating, key), 1) for key in ("elo", "low", "high")}
                for rating in self.ratings
            ],
            "swept": self.swept,
            "games": self.games,
            "forfeits": self.forfeits,
            "seed": self.matches[1, 2].config.seed,
            "matches": [
                {"pair": list(pair), **result.to_dict()} for pair, result in self.matches.items()
            ],
        }

    def __str__(self) -> str:
        parts = _rating_lines(self), _match_lines(self), _setting_lines(self)
        return "\n\n".join("\n".join(map(escape_controls, lines)) for lines in parts)

    __repr__ = __str__


def _rating_lines(standings: Standings) -> list[str]:
    ratings = standings.ratings
    if not ratings:
        return ["No ratings yet: some players have no games that link them to the others."]
    lines = [f"{'Elo':>5}  {'95% interval':>14}  {'Games':>6}  Player"]
    for rating in ratings:
        interval = f"{round(rating.low):+} to {round(rating.high):+}"
        lines.append(
            f"{round(rating.elo):>+5}  {interval:>14}  {rating.games:>6,}  {rating.player}"
        )
    if standings.swept:
        lines.append("Some players won every game against the rest, so that gap may be larger.")
    return lines


def _match_lines(standings: Standings) -> list[str]:
    lines = []
    for (a, b), result in standings.matches.items():
        if result.deals:
            rivals = result.config.rivals
            copies = f"{rivals} copies of " if rivals > 1 else ""
            names = f"{standings.players[a - 1]} against {copies}{standings.players[b - 1]}"
            caveat = ", decided by forfeits" * result.decided_by_forfeits
            lines.append(f"{percent_text(result.score):>30} for {names}{caveat}")
    return lines


def _setting_lines(standings: Standings) -> list[str]:
    results = list(standings.matches.values())
    games = f"{standings.games:,} in {len(results)} matches on the same deals"
    games += f", seed {results[0].config.seed}"
    if given := len(results[0].config.starts):
        games += f"; from {plural(given, 'given position')}"
    if resumed := sum(result.resumed for result in results):
        games += f"; {resumed:,} read from the folder"
    if round_limits := sum(result.round_limits for result in results):
        games += f"; {round_limits:,} scored at the round limit"
    forfeits = [f"{r.forfeits:,} by {r.player}" for r in standings.ratings if r.forfeits]
    rows = [
        ("Game", game_text(results[0])),
        ("Games", games),
        ("Forfeits", listing(forfeits) or str(standings.forfeits or "none")),
    ]
    origins = [origin for result in results for origin in result.origins]
    several = len({origin.engine for origin in origins}) > 1
    rows += dict.fromkeys(("Played by", origin_text(origin, several)) for origin in origins)
    return [f"{label:<9} {text}" for label, text in rows]


class RatingPlot:
    """A picture of the ratings. Make it before playing, since that checks that it can be drawn."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self._file = PlotFile(file)

    def draw(self, standings: Standings) -> None:
        ratings = standings.ratings[::-1]  # the first row is drawn at the bottom
        if not ratings:
            raise InputError("plot", "there are no ratings to draw")
        with self._file.figure(6.4, 1.2 + 0.4 * len(ratings)) as figure:
            axes, rows = figure.subplots(), range(len(ratings))
            errors = [r.elo - r.low for r in ratings], [r.high - r.elo for r in ratings]
            axes.errorbar([r.elo for r in ratings], rows, xerr=errors, fmt="o", capsize=3)
            # Without parse_math, Matplotlib would read text between dollar signs as a formula.
            axes.set_yticks(rows, [_label(rating.player) for rating in ratings], parse_math=False)
            axes.set_ylim(-0.5, len(ratings) - 0.5)
            axes.set_xlabel("Elo above the mean, with 95% intervals")
            axes.set_title(f"{standings.matches[1, 2].config.game}, {standings.games:,} games")
            axes.grid(axis="x", alpha=0.3)


def _label(name: str) -> str:
    """A long name loses its middle, as commands and paths tend to differ at their ends."""
    return escape_controls(name if len(name) <= 40 else f"{name[:15]}...{name[-22:]}")
