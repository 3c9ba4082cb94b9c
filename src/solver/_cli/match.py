"""`solver match`, which measures strength."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import solver
from solver import InputError, _defaults
from solver._cli import options
from solver._cli.options import Command
from solver._cli.progress import ProgressBar, advice_if_stopped
from solver._text import quote

FORFEITS_SHOWN = 10
DEFAULT_SPRT = "0,20"


class _MatchCommand(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Gives a bare --sprt its value.

        Click has optional values, but it would take the value in `--sprt -10,0` for an option.
        """
        words = [
            f"--sprt={DEFAULT_SPRT}" if word == "--sprt" and re.match(r"-[^\d.]", after) else word
            for word, after in zip(args, [*args[1:], "--"], strict=False)
        ]
        return super().parse_args(ctx, words)


def _read_sprt(
    ctx: click.Context, _: click.Parameter, text: str | None
) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        elo0, elo1 = map(float, text.split(","))
    except ValueError:
        raise InputError(
            "sprt",
            f"give two Elo differences such as 0,10, not {quote(text)}; "
            "a bare --sprt goes after the players",
        ) from None
    return elo0, elo1


@click.command(
    cls=_MatchCommand,
    examples=[
        "solver match level4 greedy --games 100",
        "solver match mcts:nodes=400 mcts:nodes=100 --sprt --out more-nodes",
        "solver match level2 level3 level4 --games 40",
    ],
)
@click.argument("a")
@click.argument("b")
@click.argument("others", nargs=-1, metavar="[C]...")
@click.option("--game", type=options.GameName(), help=f"What to play.  [default: {_defaults.GAME}]")
@options.players_option
@options.rules_option
@options.components_option
@click.option(
    "--from",
    "start",
    type=options.PATH,
    metavar="FILE",
    help="Start the deals from this file's positions, one a line, or from the end of its record.  "
    "[default: new openings]",
)
@click.option(
    "--games",
    type=int,
    metavar="N",
    help="Games for each pair, rounded up so that A plays each deal from every seat.  "
    f"[default: {_defaults.MATCH_GAMES}; with --sprt, up to {_defaults.SPRT_GAMES:,}]",
)
@options.time_option(
    help=f"Time for each move.  [default: {_defaults.MATCH_SECONDS}, unless --nodes is given]"
)
@options.nodes_option(
    help="Nodes for each move. A search stops at whichever limit comes first.  [default: no limit]"
)
@click.option(
    "--clock",
    type=float,
    metavar="SECONDS",
    help="Each seat's time for a whole game, in place of --time and --nodes. Running out forfeits "
    "the game.  [default: no clock]",
)
@options.seed_option(
    help="Fixes the deals and the built-in players' choices.  [default: random, and reported]"
)
@click.option(
    "--sprt",
    callback=_read_sprt,
    metavar="[ELO0,ELO1]",
    help="Run a sequential test: stop once it is clear whether A leads by ELO0 or by ELO1 Elo "
    f"points. --sprt alone means {DEFAULT_SPRT}.  [default: play all the games]",
)
@click.option(
    "--startup",
    default=_defaults.STARTUP_SECONDS,
    metavar="SECONDS",
    help="How far past the time limit a cmd: program's first answer may come, before it forfeits.  "
    f"[default: {_defaults.STARTUP_SECONDS:g}]",
)
@click.option(
    "--grace",
    type=float,
    metavar="SECONDS",
    help=f"The same for its later answers.  [default: {_defaults.GRACE_SECONDS:g}, "
    f"or {_defaults.UNTIMED_GRACE_SECONDS:g} if it has no time limit, or 0 on a clock]",
)
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="Save every game in this folder. The same command then resumes a match that was stopped.  "
    "[default: nothing is saved]",
)
@click.option(
    "--jobs",
    type=int,
    metavar="N",
    help="Games to play at once, up to 1,024 (61 on Windows).  "
    "[default: the cores divided by a player's threads]",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Play on a Dask cluster, such as tcp://127.0.0.1:8786.  [default: on this machine]",
)
@click.option(
    "--plot",
    type=options.PATH,
    metavar="FILE",
    help="Draw the ratings of three or more players, as PNG, SVG or PDF. It needs Matplotlib.  "
    "[default: no picture]",
)
@options.json_option(help="Print the result as one JSON object.")
def match(
    a: str,
    b: str,
    others: tuple[str, ...],
    sprt: tuple[float, float] | None,
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Play A against B, and report A's score and Elo with 95% intervals.

    Each deal is played once with A in each seat, and copies of B in the others. Three or more
    players make a round robin: each pair plays such a match, and each player gets a rating.

    \b
    Each player is one of:
      random            any legal move
      greedy            the best move by a simple formula, without search
      level1 to level7  the bots of `solver play`; they ignore the limits
      level8            full strength; options: time, nodes, clock, threads
      mcts, expectimax  that search; options: time, nodes, clock, threads,
                        memory (MB), eval (as in `solver analyse`)
      cmd:COMMAND       your program, which answers as `solver engine` does;
                        options: time, nodes, clock, threads

    \b
    Options follow a colon, and a player's own time, nodes or clock replaces
    --time, --nodes and --clock:
      mcts:nodes=1000,eval=rollout
      "cmd:time=0.5:python bot.py"
    """
    for name in "game", "players", "rules":  # defaults would clash with the positions of --from
        if not options.was_given(name):
            del settings[name]
    if others and sprt:
        raise InputError("sprt", "a sequential test compares two players; name only two")
    if plot and not others:
        raise InputError(
            "plot", "it draws the ratings of a round robin; name three or more players"
        )
    picture = solver.RatingPlot(plot) if plot else None
    settings["jobs"] = "auto" if jobs is None else jobs
    advice = "run the same command to resume"
    if not settings["out"]:
        advice = "--out makes a match resumable"
    result: solver.MatchResult | solver.Standings
    with advice_if_stopped(advice), ProgressBar("Playing") as bar:
        reporter = _GameReporter(bar)
        if others:
            result = solver.round_robin([a, b, *others], progress=reporter.round_robin, **settings)
        else:
            result = solver.match(a, b, sprt=sprt, progress=reporter.match, **settings)
    options.print_notes(result.notes)
    click.echo(json.dumps(result.to_dict()) if as_json else result)
    if picture and isinstance(result, solver.Standings):
        picture.draw(result)


class _GameReporter:
    """Callbacks for each finished game. They move the bar, and print the first few forfeits."""

    def __init__(self, bar: ProgressBar) -> None:
        self._bar = bar
        self._games = self._forfeits = 0

    def match(self, result: "solver.MatchResult", outcome: "solver.Outcome") -> None:
        self._games += 1
        status = f"{self._games}/{result.planned} {_score_so_far(result)}"
        self._bar.update(self._games, result.planned, status)
        self._print_forfeit(f"Game {outcome.number + 1}", "AB", outcome)

    def round_robin(
        self, standings: "solver.Standings", pair: tuple[int, int], outcome: "solver.Outcome"
    ) -> None:
        games, planned, pairing = standings.games, standings.planned, "{} vs {}".format(*pair)
        self._bar.update(games, planned, f"{games}/{planned}, players {pairing}")
        names = [f"player {number}" for number in pair]
        self._print_forfeit(f"Game {outcome.number + 1} of {pairing}", names, outcome)

    def _print_forfeit(self, game: str, names: Sequence[str], outcome: "solver.Outcome") -> None:
        if outcome.forfeit and self._forfeits < FORFEITS_SHOWN:
            self._forfeits += 1
            side, reason = outcome.forfeit
            self._bar.print(f"{game}: {names[side]} forfeits: it {reason}")


def _score_so_far(result: "solver.MatchResult") -> str:
    if not result.deals:
        return ""
    if result.llr is not None:
        return f"{result.score.value:.1%} LLR {result.llr:+.2f}"
    return "{:.1%} ({:.1%} to {:.1%})".format(*result.score)
