"""A review for the terminal: the costliest decisions, a graph, and the ledger."""

from collections.abc import Iterator, Sequence
from textwrap import fill

from rich.console import Console
from rich.table import Table

from solver import Grade, Review, Turn
from solver._cli import render
from solver._text import command_line, listing, plural

WIDTH, GRAPH_WIDTH, GRAPH_ROWS = 80, 72, 8
LABEL = 8  # columns
DOUBTS = 3  # uncertain losses named for each seat
LUCKY = 0.05  # a draw worth this much is marked under the graph


def show(review: Review, console: Console, first: int) -> None:
    for seat in sorted(range(1, review.final.players + 1), key=lambda seat: seat != first):
        console.print(_summary(review, seat), style="bold")
        for turn in review.costliest(seat):
            console.print("\n".join(_decision(turn)), soft_wrap=True)
        if doubts := _doubts(review, seat):
            console.print(doubts, soft_wrap=True)
    if review.turns:
        console.print()
        console.print("\n".join(_graphs(review, blocks="utf" in console.encoding)))
    console.print()
    console.print(_ledger(review))
    for note in render.notes(review.notes):
        console.print(note)


def _summary(review: Review, seat: int) -> str:
    own = [turn for turn in review.turns if turn.seat == seat]
    mistakes = sum(turn.mistake for turn in own)
    counted = f"{plural(mistakes, 'mistake')} in {plural(len(own), 'move')}"
    name = f" ({review.names[seat - 1]})" if review.names[seat - 1] else ""
    return f"p{seat}{name}: {counted}{'. The costliest:' if mistakes > 1 else '.'}"


def _decision(turn: Turn) -> Iterator[str]:
    place = f" (line {turn.line})" if turn.line else ""
    yield f"  Move {turn.number}{place} cost {loss(turn)} of win chance"
    yield row("Played", turn.move.words)
    yield from explanation(turn)
    yield f"  Retry:  {_retry(turn)}"  # unwrapped, so that it can be copied as one line
    yield ""


def loss(graded: Grade) -> str:
    return f"{graded.loss:.1%} +/- {100 * graded.margin:.1f}"


def row(label: str, text: str) -> str:
    return fill(
        f"  {label and label + ':':{LABEL}}{text}", WIDTH, subsequent_indent=" " * (LABEL + 2)
    )


def explanation(grade: Grade) -> Iterator[str]:
    yield row("Better", f"{grade.best.words} [{grade.best}]")
    if grade.reason:
        yield row("Why", grade.reason)
    for sentence in grade.outlook:
        short = len(sentence.heading) < LABEL - 1
        yield row(sentence.heading, str(sentence)) if short else row("", sentence.line)


def _retry(turn: Turn) -> str:
    """Double quotes suit every shell, and a position has nothing that one would expand."""
    custom = turn.position.components
    flag = f" --components {command_line([str(custom)])}" if custom else ""
    return f'solver play --seat {turn.seat}{flag} --from "{turn.position}"'


def _doubts(review: Review, seat: int) -> str:
    turns = [turn for turn in review.turns if turn.seat == seat and turn.uncertain]
    turns.sort(key=lambda turn: -turn.loss)
    named = [f"move {turn.number} ({loss(turn)})" for turn in turns[:DOUBTS]]
    named += [f"{len(turns) - DOUBTS} more"] if turns[DOUBTS:] else []
    text = f"  Too uncertain to call: {listing(named)}."
    return fill(text, WIDTH, subsequent_indent=" " * 4) + "\n" if turns else ""


def _graphs(review: Review, blocks: bool) -> Iterator[str]:
    """One graph says it all for two seats. With more, each seat gets a lower one."""
    seats, turns = review.final.players, review.turns
    series = review.win_chances
    span = -(-len(series) // GRAPH_WIDTH)  # moves to a column
    columns = [
        range(start, min(start + span, len(series))) for start in range(0, len(series), span)
    ]
    for seat in range(seats if seats > 2 else 1):
        yield f"Win chance of p{seat + 1}"
        heights = [series[column[-1]][seat] for column in columns]
        yield from _bars(heights, GRAPH_ROWS if seats <= 2 else GRAPH_ROWS // 2, blocks)
    groups = [turns[column.start : column.stop] for column in columns]
    for seat in range(1, seats + 1):
        yield f"{f'p{seat}':>4}  {''.join(_mark(group, seat) for group in groups)}".rstrip()
    ticks = "".join(f"{column.start + 1:<10}" for column in columns[::10])
    yield f"move  {ticks}".rstrip()
    yield "      ? a mistake, + a lucky draw, - an unlucky one"


def _bars(heights: Sequence[float], rows: int, blocks: bool) -> Iterator[str]:
    ramp = " ▁▂▃▄▅▆▇█" if blocks else " ...:::##"
    labels = {rows - 1: "100%", rows // 2 - 1: "50%", 0: "0%"}
    for row in reversed(range(rows)):
        fills = (min(max(round((height * rows - row) * 8), 0), 8) for height in heights)
        yield f"{labels.get(row, ''):>4} |{''.join(ramp[fill] for fill in fills)}".rstrip()


def _mark(turns: Sequence[Turn], seat: int) -> str:
    own = [turn for turn in turns if turn.seat == seat]
    luck = sum(turn.luck for turn in own)
    if any(turn.mistake for turn in own):
        return "?"
    return " " if abs(luck) < LUCKY else "+" if luck > 0 else "-"


def _ledger(review: Review) -> Table:
    ledger = review.ledger.to_digits(3)
    table = Table(box=None, pad_edge=False)
    table.add_column("Win chances, %")
    for seat in range(1, review.final.players + 1):
        table.add_column(f"p{seat}", justify="right")

    def add(name: str, shares: Sequence[float], sign: str = "+") -> None:
        table.add_row(name, *(f"{100 * share:{sign}.1f}" for share in shares))

    add("Start", ledger.start, "")
    for seat, effect in enumerate(ledger.errors, 1):
        add(f"Errors of p{seat}", effect)
    add("Luck", ledger.luck)
    add("Residue", ledger.residue)
    add("Result" if review.final.winners is not None else "Last position", ledger.result, "")
    return table
