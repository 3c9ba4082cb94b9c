"""Lays out a review for the terminal: one game's report, or one player's summary of many games."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from pathlib import Path
from textwrap import fill

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from solver import Average, Grade, Review, Reviews, Summary, Turn, defaults, player_names
from solver._cli import render
from solver._cli.advice_text import Reader, lines_table
from solver._text import command_line, listing, plural, shorten

WIDTH, GRAPH_WIDTH, LABEL_WIDTH = 80, 72, 8  # columns
GRAPH_ROWS = 8
MAX_UNCERTAIN = 3  # uncertain losses named for each seat
MAX_FILES = 3  # files named before a note; more are only counted
MARKED_LUCK = 0.05  # draws that change a win chance by this much are marked under the graph
GRADE_STYLES = {"best": "", "good": "", "inaccuracy": "", "mistake": "red", "blunder": "bold red"}


def print_review(review: Review, seat: int, *, every_move: bool, details: bool) -> None:
    """The story, a graph, the grades and the mistakes. `seat`'s costliest mistake comes last."""
    console, reader = render.console(), Reader(player_names(review.names), details)
    console.print(render.capitalised(review.title), style="bold")
    for sentence in review.story.sentences(seat):
        console.print(reader.labelled(sentence))
    if review.turns:
        graphs = _graphs(review, reader, unicode="utf" in console.encoding)
        console.print("\n".join(["", *graphs]))
        console.print("", _grade_counts(review, reader))
    for turn in review.turns:
        if turn.hard_find:
            found = f"move {turn.number} by {reader.name(turn.seat)}, {turn.move}"
            console.print(render.labelled(turn.grade_words, found))
    if every_move:
        console.print("", _every_move(review, reader))
    if details:
        console.print("", _ledger(review))
    for note in render.notes(review.notes):
        console.print(note)
    for player in sorted(range(1, review.final.players + 1), key=lambda player: player == seat):
        _print_mistakes(console, review, player, reader, own=player == seat, every=every_move)


def _print_mistakes(
    console: Console, review: Review, seat: int, reader: Reader, *, own: bool, every: bool
) -> None:
    """The costliest comes last. Only the player's own have their boards and lines."""
    mistakes = [turn for turn in review.turns if turn.seat == seat and turn.mistake]
    mistakes.sort(key=lambda turn: turn.loss)
    shown = mistakes if every else review.costliest(seat)[::-1]
    name = reader.name(seat)
    player = name if name == f"p{seat}" else f"p{seat} ({name})"
    console.print(f"\n{player}: {review.count_words(seat)}.", style="bold")
    if uncertain := _uncertain_losses(review, seat, reader):
        console.print(uncertain, soft_wrap=True)
    if lesser := [str(t.number) for t in review.turns if t in mistakes and t not in shown]:
        moves = f"{'move' if len(lesser) == 1 else 'moves'} {listing(lesser)}"
        console.print(labelled_row("Lesser", f"{moves}, which --all explains."), soft_wrap=True)
    for turn in shown:
        place = f" (line {turn.line})" if turn.line else ""
        heading = f"Move {turn.number}{place}: {turn.grade}, {cost_words(turn, reader)}"
        if own:
            view = turn.position.view(seat)
            console.print(f"\n{heading}", style="bold")
            console.print(render.board_with_move(view, turn.best), soft_wrap=True)
        else:
            console.print(f"  {heading}")
        console.print(labelled_row("Played", turn.move.words), soft_wrap=True)
        print_explanation(console, turn, reader, with_lines=own)
        if own:
            console.print(_retry_command(turn), soft_wrap=True)
    if shown and not own:
        console.print(f"  `--me {seat}` shows these with their boards and lines.", style="dim")


def cost_words(grade: Grade, reader: Reader) -> str:
    return f"which cost {_loss(grade, reader)} of win chance"


def _loss(grade: Grade, reader: Reader) -> str:
    return grade.loss_words if reader.details else f"{grade.loss:.0%}"


def labelled_row(label: str, text: str) -> str:
    """An indented label, with the text wrapped in a column beside it."""
    start = f"  {label and label + ':':{LABEL_WIDTH}}"
    return fill(start + text, WIDTH, subsequent_indent=" " * (LABEL_WIDTH + 2))


def print_explanation(
    console: Console, grade: Grade, reader: Reader, with_lines: bool = True
) -> None:
    """The better move, why it is better, and the two lines. The threat and the plan are details."""
    rows = [labelled_row("Better", f"{grade.best.words} [{grade.best}]")]
    if grade.reasons:
        rows.append(labelled_row("Why", " ".join(map(reader.text, grade.reasons))))
    for sentence in (*grade.details, *grade.outlook) if reader.details else ():
        if len(f"{sentence.heading}: ") <= LABEL_WIDTH:
            rows.append(labelled_row(sentence.heading, reader.text(sentence)))
        else:
            rows.append(labelled_row("", reader.labelled(sentence).plain))
    console.print("\n".join(rows), soft_wrap=True)
    if with_lines and (better := grade.better_line) and (played := grade.played_line):
        table = lines_table([("Better line", better), ("After the mistake", played)], reader)
        console.print(Padding(table, (0, 0, 0, 2), expand=False))


def _retry_command(turn: Turn) -> str:
    """It is not wrapped, so that it can be pasted.

    Double quotes suit every shell, and a position has nothing that a shell would expand.
    """
    components = turn.position.components
    flags = f"--level {defaults.LEVELS[-1]} --seat {turn.seat}"
    if components:
        flags += f" --components {command_line([str(components)])}"
    return f'  Retry:  solver play {flags} --from "{turn.position}"'


def _grade_counts(review: Review, reader: Reader) -> Table:
    table = _table("Moves", *map(str.capitalize, GRADE_STYLES))
    for seat, name in enumerate(reader.names, 1):
        counts = Counter[str](turn.grade for turn in review.turns if turn.seat == seat)
        table.add_row(name, *(str(counts[grade]) for grade in GRADE_STYLES))
    return table


def _every_move(review: Review, reader: Reader) -> RenderableType:
    table = Table(box=None, pad_edge=False)
    for heading in ("Move", "Player", "Played", "Grade", "Cost", "Better"):
        figure = heading in ("Move", "Cost")
        table.add_column(heading, justify="right" if figure else "left", overflow="fold")
    for turn in review.turns:
        grade = Text(turn.grade_words, GRADE_STYLES[turn.grade])
        better = ("", "") if turn.grade == "best" else (_loss(turn, reader), str(turn.best))
        table.add_row(str(turn.number), reader.name(turn.seat), str(turn.move), grade, *better)
    return table


def _uncertain_losses(review: Review, seat: int, reader: Reader) -> str:
    turns = [turn for turn in review.turns if turn.seat == seat and turn.uncertain]
    if not turns:
        return ""
    turns.sort(key=lambda turn: -turn.loss)
    named = [f"move {turn.number} ({_loss(turn, reader)})" for turn in turns[:MAX_UNCERTAIN]]
    if len(turns) > MAX_UNCERTAIN:
        named.append(f"{len(turns) - MAX_UNCERTAIN} more")
    text = f"  Too uncertain to call: {listing(named)}."
    return fill(text, WIDTH, subsequent_indent=" " * 4)


def _graphs(review: Review, reader: Reader, unicode: bool) -> Iterator[str]:
    """For two seats, p1's graph implies p2's. With more, each seat gets one of half the height."""
    seats, chances = review.final.players, review.win_chances
    span = ceil(len(chances) / GRAPH_WIDTH)  # moves in one column
    starts = range(0, len(chances), span)
    for index, name in enumerate(reader.names if seats > 2 else reader.names[:1]):
        yield f"Win chance of p{index + 1}" + ("" if name == f"p{index + 1}" else f" ({name})")
        heights = [chances[start : start + span][-1][index] for start in starts]
        yield from _bars(heights, GRAPH_ROWS if seats <= 2 else GRAPH_ROWS // 2, unicode)
    for seat in range(1, seats + 1):
        marks = "".join(_mark(review.turns[start : start + span], seat) for start in starts)
        yield f"{f'p{seat}':>4}  {marks}".rstrip()
    ticks = "".join(f"{start + 1:<10}" for start in starts[::10])
    yield f"move  {ticks}".rstrip()
    yield "      X a blunder, ? a smaller mistake, ! a hard find, + good luck, - bad luck"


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
        return "X" if any(turn.grade == "blunder" for turn in turns) else "?"
    if any(turn.hard_find for turn in turns):
        return "!"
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


def print_summary(reviews: Reviews, details: bool) -> None:
    """A part for each game that the player played, since a loss in one says nothing of another."""
    console, me = render.console(), shorten(str(reviews.me))
    name = f"p{me}" if me.isdigit() else me
    if reviews.chosen:
        console.print(f"This is about {name}: {reviews.chosen}. --me chooses another player.")
    intervals = ", with 95% intervals" if details else ""
    console.print(f"Losses and luck are in points of win chance{intervals}.")
    notes = [*_game_notes(reviews), *reviews.summary.notes]
    for summary in reviews.summaries.values():
        console.print(f"\n{name} at {summary.title}: {summary.count_words}.", style="bold")
        findings = Table.grid(padding=(0, 1))
        for finding in summary.findings:
            findings.add_row(f"  {finding.title}:", str(finding) if details else finding.value)
        console.print(findings)
        tables = [_causes(summary), _games(summary)] if summary.causes else [_games(summary)]
        if details:
            tables += [_losses("Phase", summary.phases), _losses("Move", summary.kinds)]
        for table in tables:
            console.print("", table)
        notes += summary.notes
    for note in render.notes(dict.fromkeys(notes)):
        console.print(note)


def _causes(summary: Summary) -> Table:
    table = _table("Cause", "Mistakes", "Loss in all")
    for cause in summary.causes:
        table.add_row(cause.title, str(cause.mistakes), f"{100 * cause.loss:.0f}")
    return table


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
    table = _table("Game", "Seat", "Result", "Accuracy", "Loss per move", "Luck", "Costliest")
    for game in summary.by_game:
        table.add_row(
            _file_name(game.source, game.line),
            f"p{game.seat}",
            game.result_words,
            "-" if game.accuracy is None else f"{game.accuracy:.0%}",
            f"{100 * game.loss:.1f}",
            f"{100 * game.luck:+.1f}",
            f"move {game.costliest}" if game.costliest else "-",
        )
    return table
