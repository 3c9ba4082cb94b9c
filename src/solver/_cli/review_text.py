"""Lays out a review for the terminal: one game's report, or one player's summary of many games."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from pathlib import Path
from textwrap import fill

from rich.table import Table

from solver import Average, Grade, Review, Reviews, Summary, Turn
from solver._cli import render
from solver._text import command_line, listing, plural, shorten

WIDTH, GRAPH_WIDTH, LABEL_WIDTH = 80, 72, 8  # columns
GRAPH_ROWS = 8
MAX_UNCERTAIN = 3  # uncertain losses named for each seat
MAX_FILES = 3  # files named before a note; more are only counted
MARKED_LUCK = 0.05  # draws that change a win chance by this much are marked under the graph


def print_review(review: Review, first_seat: int) -> None:
    """Each seat's costliest mistakes, then a graph of the win chances and the ledger."""
    console = render.console()
    for seat in sorted(range(1, review.final.players + 1), key=lambda seat: seat != first_seat):
        mistakes, name = review.costliest(seat), review.names[seat - 1]
        player = f"p{seat} ({name})" if name else f"p{seat}"
        lead_in = " The costliest:" if len(mistakes) > 1 else ""
        console.print(f"{player}: {review.count_words(seat)}.{lead_in}", style="bold")
        for turn in mistakes:
            console.print("\n".join(_mistake(turn)), soft_wrap=True)
        if uncertain := _uncertain_losses(review, seat):
            console.print(uncertain, soft_wrap=True)
    if review.turns:
        console.print("\n".join(["", *_graphs(review, unicode="utf" in console.encoding)]))
    console.print("", _ledger(review), *render.notes(review.notes), sep="\n")


def labelled_row(label: str, text: str) -> str:
    """An indented label, with the text wrapped in a column beside it."""
    start = f"  {label and label + ':':{LABEL_WIDTH}}"
    return fill(start + text, WIDTH, subsequent_indent=" " * (LABEL_WIDTH + 2))


def explanation(grade: Grade) -> Iterator[str]:
    """The better move, why it is better, the threat and the plan."""
    yield labelled_row("Better", f"{grade.best.words} [{grade.best}]")
    if grade.reason:
        yield labelled_row("Why", grade.reason)
    for sentence in grade.outlook:
        if len(f"{sentence.heading}: ") <= LABEL_WIDTH:
            yield labelled_row(sentence.heading, str(sentence))
        else:
            yield labelled_row("", sentence.line)


def _mistake(turn: Turn) -> Iterator[str]:
    place = f" (line {turn.line})" if turn.line else ""
    yield f"  Move {turn.number}{place} cost {turn.loss_words} of win chance"
    yield labelled_row("Played", turn.move.words)
    yield from explanation(turn)
    # The command is not wrapped, so that it can be pasted. Double quotes suit every shell, and a
    # position has nothing that a shell would expand.
    components = turn.position.components
    flag = f" --components {command_line([str(components)])}" if components else ""
    yield f'  Retry:  solver play --seat {turn.seat}{flag} --from "{turn.position}"\n'


def _uncertain_losses(review: Review, seat: int) -> str:
    turns = [turn for turn in review.turns if turn.seat == seat and turn.uncertain]
    if not turns:
        return ""
    turns.sort(key=lambda turn: -turn.loss)
    named = [f"move {turn.number} ({turn.loss_words})" for turn in turns[:MAX_UNCERTAIN]]
    if len(turns) > MAX_UNCERTAIN:
        named.append(f"{len(turns) - MAX_UNCERTAIN} more")
    text = f"  Too uncertain to call: {listing(named)}."
    return fill(text, WIDTH, subsequent_indent=" " * 4) + "\n"


def _graphs(review: Review, unicode: bool) -> Iterator[str]:
    """For two seats, p1's graph implies p2's. With more, each seat gets one of half the height."""
    seats, chances = review.final.players, review.win_chances
    span = ceil(len(chances) / GRAPH_WIDTH)  # moves in one column
    starts = range(0, len(chances), span)
    for index in range(seats if seats > 2 else 1):
        yield f"Win chance of p{index + 1}"
        heights = [chances[start : start + span][-1][index] for start in starts]
        yield from _bars(heights, GRAPH_ROWS if seats <= 2 else GRAPH_ROWS // 2, unicode)
    for seat in range(1, seats + 1):
        marks = "".join(_mark(review.turns[start : start + span], seat) for start in starts)
        yield f"{f'p{seat}':>4}  {marks}".rstrip()
    ticks = "".join(f"{start + 1:<10}" for start in starts[::10])
    yield f"move  {ticks}".rstrip()
    yield "      ? a mistake, + a lucky draw, - an unlucky one"


def _bars(heights: Sequence[float], rows: int, unicode: bool) -> Iterator[str]:
    """A bar chart of heights from 0 to 1, from the top row down."""
    blocks = " ▁▂▃▄▅▆▇█" if unicode else " ...:::##"  # by the eighths of a cell that are filled
    labels = {rows - 1: "100%", rows // 2 - 1: "50%", 0: "0%"}
    for row in reversed(range(rows)):
        eighths = (min(max(round((height * rows - row) * 8), 0), 8) for height in heights)
        yield f"{labels.get(row, ''):>4} |{''.join(blocks[n] for n in eighths)}".rstrip()


def _mark(turns: Sequence[Turn], seat: int) -> str:
    """The seat's symbol under one column of the graph."""
    turns = [turn for turn in turns if turn.seat == seat]
    if any(turn.mistake for turn in turns):
        return "?"
    luck = sum(turn.luck for turn in turns)
    return " " if abs(luck) < MARKED_LUCK else "+" if luck > 0 else "-"


def _ledger(review: Review) -> Table:
    ledger = review.ledger.to_digits(3)
    table = _table("Win chances, %", *(f"p{seat}" for seat in range(1, review.final.players + 1)))

    def add(name: str, shares: Sequence[float], sign: str = "+") -> None:
        table.add_row(name, *(f"{100 * share:{sign}.1f}" for share in shares))

    add("Start", ledger.start, "")
    for seat, effect in enumerate(ledger.errors, 1):
        add(f"Errors of p{seat}", effect)
    add("Luck", ledger.luck)
    add("Residue", ledger.residue)
    add("Result" if review.final.winners is not None else "Last position", ledger.result, "")
    return table


def print_summary(reviews: Reviews) -> None:
    """One player's findings, then their losses by phase, by kind of move and by game."""
    console, summary, me = render.console(), reviews.summary, shorten(str(reviews.me))
    name = f"p{me}" if me.isdigit() else me
    if reviews.chosen:
        console.print(f"This is about {name}: {reviews.chosen}. --me chooses another player.")
    console.print(f"{name}: {summary.count_words}.", style="bold")
    console.print("Figures are points of win chance, with 95% intervals.")
    for finding in summary.findings:
        console.print(f"  {finding.title + ':':16}{finding}")
    for table in _losses("Phase", summary.phases), _losses("Move", summary.kinds), _games(summary):
        console.print("", table)
    for note in render.notes([*_game_notes(reviews), *summary.notes]):
        console.print(note)


def _game_notes(reviews: Reviews) -> Iterator[str]:
    """Each distinct note, with the games that it is about."""
    files = defaultdict(list)
    for game in reviews.games:
        for note in game.notes:
            files[note].append(_file_name(game.source, game.line))
    for note, names in files.items():
        yield f"{listing(names) if len(names) <= MAX_FILES else plural(len(names), 'game')}: {note}"


def _file_name(source: str | None, line: int | None) -> str:
    name = shorten(Path(source or "-").name)
    return f"{name}:{line}" if line else name


def _table(label_heading: str, *figure_headings: str) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(label_heading, overflow="fold")
    for heading in figure_headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _losses(title: str, losses: Mapping[str, Average]) -> Table:
    table = _table(title, "Moves", "Loss per move")
    for name, loss in losses.items():
        table.add_row(name, str(loss.count), loss.words())
    return table


def _games(summary: Summary) -> Table:
    table = _table("Game", "Seat", "Result", "Loss per move", "Luck", "Costliest")
    for game in summary.by_game:
        table.add_row(
            _file_name(game.source, game.line),
            f"p{game.seat}",
            game.result_words,
            f"{100 * game.loss:.1f}",
            f"{100 * game.luck:+.1f}",
            f"move {game.costliest}" if game.costliest else "-",
        )
    return table
