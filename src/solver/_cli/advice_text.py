"""Lays out advice for the terminal: rankings, reasons and lines of play.

The sentences are the library's. Statistics and margins are shown only with `--details`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

import solver
from solver._cli.render import capitalised, game_over, labelled, notes
from solver._text import percent, plural

if TYPE_CHECKING:
    from solver import Analysis, Comparison, Continuation, Move, Outlook, RankedMove, Sentence, Step

LINE_MOVES = 4  # moves of the search's line that are shown after a ranked move
PLAN_PRIZES = 4  # prizes that the short advice names in its plan, for all seats together
EXAMPLES = "draws in brackets are examples"
MAX_NAME_WIDTH = 12  # columns, in a table of lines


class Reader(NamedTuple):
    """Whom the advice is for: what they call each seat, and whether they asked for details."""

    names: Sequence[str]
    details: bool = False

    @classmethod
    def of(cls, record: solver.Record, details: bool = False) -> Reader:
        """A bot goes by its seat, as it does on the board, since its level is no name."""
        tags = zip(solver.names_of(record), record.seats, strict=True)
        names = ["" if isinstance(player, int) else name for name, player in tags]
        return cls(solver.player_names(names), details)

    def name(self, seat: int | None) -> str:
        return self.names[seat - 1] if seat else ""

    def text(self, sentence: Sentence) -> str:
        return sentence.with_names(self.names).words

    def labelled(self, sentence: Sentence, label: str = "") -> Text:
        return labelled(label or sentence.heading, self.text(sentence))

    def legend(self) -> list[str]:
        """Which name goes with which of the board's seats, if any has a name."""
        named = [f"p{n} is {name}" for n, name in enumerate(self.names, 1) if name != f"p{n}"]
        return [", ".join(named) + "."] if named else []


# Lines of play


def lines_table(lines: Sequence[tuple[str, Continuation]], reader: Reader) -> Table:
    """Titled lines side by side, with a row for each turn and the score wherever it changes."""
    table = Table(box=None, pad_edge=False, header_style="dim", collapse_padding=True)
    table.add_column(no_wrap=True, overflow="crop", max_width=MAX_NAME_WIDTH)
    for title, _ in lines:
        table.add_column(title, overflow="fold")
        table.add_column("score ", no_wrap=True, style="bold")
    for row in zip_longest(*(_line_cells(line, reader) for _, line in lines)):
        movers = dict.fromkeys(cell.mover for cell in row if cell)
        cells = [(cell.moves, cell.score) if cell else ("", "") for cell in row]
        table.add_row("/".join(movers), *(text for pair in cells for text in pair))
    if any(line.result for _, line in lines):
        table.add_row("", *(text for _, line in lines for text in (_result_text(line, reader), "")))
    if any(step.example for _, line in lines for step in line.steps):
        table.caption, table.caption_justify = Text(f"({EXAMPLES})", "dim"), "left"
    return table


class _Cell(NamedTuple):
    mover: str
    moves: Text
    score: str


def _line_cells(line: Continuation, reader: Reader) -> Iterator[_Cell]:
    shown = None
    for turn in line.turns:
        last = turn[-1]
        is_news = last.scores != shown or last is line.steps[-1]
        shown = last.scores
        yield _Cell(reader.name(last.move.seat), _turn_text(turn), _score(last) if is_news else "")


def _result_text(line: Continuation, reader: Reader) -> Text:
    return Text(reader.text(line.result) if line.result else "", "bold")


def _line_text(line: Continuation, reader: Reader) -> Text:
    """A line as one paragraph, where there is no room for a table."""
    turns = [
        cell.moves + (f" [{cell.score}]" if cell.score else "")
        for cell in _line_cells(line, reader)
    ]
    if line.result:
        turns.append(_result_text(line, reader))
    return labelled("Line, for example", "") + Text(" > ").join(turns)


def _turn_text(turn: Sequence[Step]) -> Text:
    texts = []
    for step in turn:
        texts.append(text := Text(str(step.move)))
        if step.draws:
            draws = " ".join(map(str, step.draws))
            text.append(f" ({draws})" if step.example else f" {draws}", "dim")
    return Text(", ").join(texts)


def _score(step: Step) -> str:
    return "-".join(map(str, step.scores))


def _leading_lines(best: RankedMove, other: RankedMove | None, reader: Reader) -> Table:
    lines = [("Best line", best.continuation)]
    return lines_table(lines + ([("Runner-up", other.continuation)] if other else []), reader)


# The full reports of `analyse` and `compare`


def analysis(
    report: Analysis,
    top: int,
    reader: Reader,
    outlook: Outlook | None = None,
    played: Move | None = None,
) -> Group:
    """The `top` best moves. With an outlook, also the verdict, the reason and the lines."""
    if (winners := report.position.winners) is not None:
        return Group(Text(game_over(winners), "bold"))
    parts: list[RenderableType] = []
    if rows := report.choices[:top]:
        parts += [_ranking(rows, reader), Text()]
    else:
        example = report.position.moves()[0]
        parts.append(f"Chance acts next. For advice, first add its outcome, such as `{example}`.")
    if outlook:
        best = rows[0][0]
        parts.append(Text(_verdict("Best", best, outlook, len(report.moves) == 1), "bold"))
        parts += [*_reason(outlook, reader), *_forecast(outlook, reader), Text()]
        lines = [("Best line", best.continuation)]
        if in_game := next((m for m in report.moves[1:] if m.move == played), None):
            lines.append((f"Played, {in_game.chance_words()}", in_game.continuation))
        elif outlook.runner_up:
            lines.append(("Runner-up", outlook.runner_up.continuation))
        parts += [lines_table(lines, reader), Text()]
    shares = (f"{reader.name(seat)} {percent(share)}" for seat, share in enumerate(report.win, 1))
    parts.append(f"Win chances: {', '.join(shares)}")
    if rows:
        shown = f"{sum(map(len, rows))} of {len(report.moves)} moves shown"
        effort = f"; {report.nodes:,} nodes in {report.seconds:.2f} s" if reader.details else ""
        parts.append(Text(shown + effort, "dim"))
    return Group(*parts, *notes(report.notes))


def comparison(report: Comparison, reader: Reader) -> Group:
    """The moves in the order named, the reason for the best one, and the line after each."""
    outlook, verdict = report.outlook, "The moves are the same."
    if outlook.runner_up:
        best = next(ranked for ranked in report.moves if ranked.move == report.best)
        verdict = _verdict("Best by search", best, outlook)
    parts: list[RenderableType] = [_ranking(([move] for move in report.moves), reader), Text()]
    parts += [Text(verdict, "bold"), *_reason(outlook, reader)]
    if reader.details:
        parts.append(labelled("Gap", report.gap_words))
    if report.rollout_words:
        parts.append(labelled("Rollouts", report.rollout_words))
    parts += _forecast(outlook, reader)
    lines = [(f"Line {n}", ranked.continuation) for n, ranked in enumerate(report.moves, 1)]
    for first in range(0, len(lines), 2):
        parts += [Text(), lines_table(lines[first : first + 2], reader)]
    if reader.details:
        parts.append(Text(f"{report.nodes:,} nodes, shared equally", "dim"))
    return Group(*parts, *notes(report.notes))


def _ranking(rows: Iterable[Sequence[RankedMove]], reader: Reader) -> Table:
    """A row is a move followed by its variants, such as other ways to pay for the same card."""
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
    for heading in ("", "win", "+/-") if reader.details else ("", "win"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("move, then the line expected")
    for rank, (ranked, *variants) in enumerate(rows, 1):
        line = " > ".join(map(str, ranked.line[: 1 + LINE_MOVES] or [ranked.move]))
        text = Text.assemble((capitalised(ranked.move.words), "bold" if rank == 1 else ""))
        text.append(f"\n{line}", "dim")
        if variants:
            variant, *others = variants
            text.append(f"\nor {variant.move} ({variant.proven or variant.win_words})", "dim")
            if others:
                text.append(f", and {plural(len(others), 'more way')}", "dim")
        margin = ["proven" if ranked.proven else f"{100 * ranked.margin:.1f}"] * reader.details
        table.add_row(f"{rank}.", ranked.proven or ranked.win_words, *margin, text)
    return table


def _verdict(label: str, best: RankedMove, outlook: Outlook, only_move: bool = False) -> str:
    start = f"{label}: {best.move}"
    if best.proven:
        return f"{start}. It {best.chance_words()}."
    if only_move:
        return f"{start}. It is the only move."
    if outlook.runner_up and outlook.too_close:
        return f"{start}, but too close to call against {outlook.runner_up.move}."
    return f"{start}."


def _reason(outlook: Outlook, reader: Reader) -> list[Text]:
    """Why the best move beats the runner-up, or only how they differ if they are too close."""
    if not (outlook.runner_up and outlook.facts):
        return [reader.labelled(outlook.hint, "Why")]
    label = "How it differs from" if outlook.too_close else "Why it beats"
    cause, *details = (fact.sentence for fact in outlook.facts)
    return [
        reader.labelled(cause, f"{label} {outlook.runner_up.move}"),
        *(reader.labelled(detail, "Detail") for detail in details if reader.details),
    ]


def _forecast(outlook: Outlook, reader: Reader, prizes_per_seat: int = 3) -> list[Text]:
    """The threat, then the plan and the time left in the game."""
    return [reader.labelled(sentence) for sentence in outlook.sentences(prizes_per_seat)]


# The advice of `play` and `table`


class Advice(NamedTuple):
    """One analysis and its outlook, from which the hint and the longer forms are all made."""

    report: Analysis
    outlook: Outlook
    reader: Reader

    def hint(self) -> list[Text]:
        """For a beginner: the move and one sentence."""
        best = self.report.moves[0].move
        return [_move_text("Hint", best), Text(self.reader.text(self.outlook.hint))]

    def in_full(self) -> list[RenderableType]:
        lines = _leading_lines(self.report.moves[0], self.outlook.runner_up, self.reader)
        reason = _reason(self.outlook, self.reader)
        return [*self._best(), *self._runner_up(), *reason, *self._forecast(), lines]

    def fitted(self, console: Console, rows: int) -> list[Text]:
        """The best move, the reason, and as much else as the rows hold, the most useful first."""

        def fits(lines: list[Text]) -> bool:
            return sum(len(line.wrap(console, console.width)) for line in lines) <= rows

        reason, *details = _reason(self.outlook, self.reader)
        # Where nothing much sets the move apart from the runner-up, say what it is for.
        if self.outlook.too_close or any(fact.kind == "unclear" for fact in self.outlook.facts[:1]):
            reason = self.reader.labelled(self.outlook.hint, "Why")
        forecast, line = (
            self._forecast(),
            _line_text(self.report.moves[0].continuation, self.reader),
        )
        threat = forecast[:1] if self.outlook.threat else []
        extras = [*threat, line, *details, *self._runner_up(), *forecast[len(threat) :]]
        shown = [*self._best(), reason]
        if fits(shown + extras):
            return shown + extras
        for extra in extras:
            if fits([*shown, extra]):
                shown.append(extra)
        # The pointer gets a row of its own, or else ends the last line that has room for it.
        pointer = Text("`why` says more.", "dim")
        layouts = [[*shown, pointer]]
        for index in reversed(range(len(shown))):
            layouts.append([*shown[:index], shown[index] + " " + pointer, *shown[index + 1 :]])
        return next(filter(fits, layouts), shown)

    def _best(self) -> Iterator[Text]:
        """The best move, and the rest of its turn."""
        best = self.report.moves[0]
        yield _best(best, self.reader)
        if rest := list(takewhile(lambda move: move.seat == best.move.seat, best.line[1:])):
            yield Text(f"Then: {', '.join(map(str, rest))}")

    def _runner_up(self) -> list[Text]:
        other = self.outlook.runner_up
        return [_runner_up(other, self.outlook.too_close, self.reader)] if other else []

    def _forecast(self) -> list[Text]:
        prizes_per_seat = max(PLAN_PRIZES // self.report.position.players, 1)
        return _forecast(self.outlook, self.reader, prizes_per_seat)


def pending_advice(report: Analysis, reader: Reader) -> list[Text]:
    """For a half-played move. It has no outlook or line, as those would not know the draw."""
    return [_best(report.moves[0], reader), _runner_up(report.moves[1], report.too_close, reader)]


def _move_text(label: str, move: Move) -> Text:
    return labelled(label, move.words).append(f" [{move}]", "dim")


def _best(ranked: RankedMove, reader: Reader) -> Text:
    return _move_text(f"Best ({ranked.chance_words(reader.details)})", ranked.move)


def _runner_up(ranked: RankedMove, too_close: bool, reader: Reader) -> Text:
    caveat = ", too close to call" if too_close else ""
    return Text(f"Runner-up ({ranked.chance_words(reader.details)}{caveat}): {ranked.move.words}")
