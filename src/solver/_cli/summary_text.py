"""One player's many games, for the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from rich.console import Console
from rich.table import Table

from solver import Average, Reviews, Summary
from solver._cli import render
from solver._text import listing, plural, shorten

NAMED = 3  # games before a note
TRENDS = {"better": "improving", "worse": "getting worse", "unclear": "no clear change"}


def show(reviews: Reviews, console: Console) -> None:
    summary, me = reviews.summary, shorten(str(reviews.me))
    name = f"p{me}" if me.isdigit() else me
    if reviews.chosen:
        console.print(f"This is about {name}: {reviews.chosen}. --me chooses another player.")
    counted = f"{plural(summary.mistakes, 'mistake')} in {plural(summary.loss.count, 'move')}"
    console.print(f"{name}: {plural(summary.games, 'game')}, {counted}.", style="bold")
    console.print("Figures are points of win chance, with 95% intervals.")
    console.print("\n".join(_findings(summary)))
    for table in _losses("Phase", summary.phases), _losses("Move", summary.kinds), _games(summary):
        console.print()
        console.print(table)
    for note in render.notes([*_game_notes(reviews), *summary.notes]):
        console.print(note)


def _game_notes(reviews: Reviews) -> Iterator[str]:
    """Each once, with the games that it is about."""
    files = defaultdict(list)
    for game in reviews.games:
        for note in game.notes:
            files[note].append(_file(game.source, game.line))
    for note, names in files.items():
        yield f"{listing(names) if len(names) <= NAMED else plural(len(names), 'game')}: {note}"


def _file(source: str | None, line: int | None) -> str:
    name = shorten(Path(source or "-").name)
    return f"{name}:{line}" if line else name


def _findings(summary: Summary) -> Iterator[str]:
    yield f"  Loss per move:  {_points(summary.loss)}"
    if summary.halves and summary.trend:
        early, late = (f"{100 * half.value:.1f}" for half in summary.halves)
        trend = f"{early} in the earlier games, {late} in the later: {TRENDS[summary.trend]}"
    else:
        trend = "too few games to tell"
    yield f"  Trend:          {trend}"
    if level := summary.level:
        ends: dict[float | None, str] = {1: " or weaker", summary.top_level: " or stronger"}
        about = f"roughly level {round(level.value)}{ends.get(level.value, '')}"
        yield f"  Plays like:     {about} ({level.low:.1f} to {level.high:.1f})"
    yield f"  Luck per game:  {_points(summary.luck, '+')}"


def _points(average: Average, sign: str = "") -> str:
    value, low, high = (f"{100 * x:{sign}.1f}" for x in (average.value, average.low, average.high))
    return f"{value} ({low} to {high})" if average.count > 1 else value


def _table(first: str, *others: str) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(first, overflow="fold")
    for heading in others:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _losses(title: str, losses: Mapping[str, Average]) -> Table:
    table = _table(title, "Moves", "Loss per move")
    for name, loss in losses.items():
        table.add_row(name, str(loss.count), _points(loss))
    return table


def _games(summary: Summary) -> Table:
    table = _table("Game", "Seat", "Result", "Loss per move", "Luck", "Costliest")
    for line in summary.by_game:
        table.add_row(
            _file(line.source, line.line),
            f"p{line.seat}",
            {None: "-", True: "won", False: "lost"}[line.won],
            f"{100 * line.loss:.1f}",
            f"{100 * line.luck:+.1f}",
            f"move {line.costliest}" if line.costliest else "-",
        )
    return table
