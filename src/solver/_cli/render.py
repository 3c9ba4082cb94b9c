"""Boards, rankings and advice as Rich text. No information is given by colour alone."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Span, Text

import solver
from solver._cli.streams import unescaped
from solver._text import escape_controls, listing, percent, plural

if TYPE_CHECKING:
    from solver import Analysis, Comparison, Outlook, PendingMove, Position, RankedMove, Record

LINE_MOVES = 4  # moves of the expected line that are shown after a ranked move
PLAN_PRIZES = 4  # prizes that the short advice names in its plan, for all seats together

# The Rich style for each tint in a position's diagram. White and black bring their own background,
# and the other colours are mid-tones, so that all of them show on light and dark terminals.
STYLES = {
    "": "",
    "bold": "bold",
    "dim": "dim",
    "good": "bold green",
    "marked": "reverse",
    "white": "grey0 on grey89",
    "blue": "dodger_blue1",
    "green": "green",
    "red": "red",
    "black": "grey100 on grey27",
    "yellow": "dark_goldenrod",
    "purple": "medium_orchid",
    "cyan": "dark_cyan",
}


class _EscapingConsole(Console):
    """Escapes control codes in text before Rich lays it out and adds codes of its own."""

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(escape_controls(text), **options)

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        """Every Text passes through here, even a table's cell. Its styles move with its letters."""
        if isinstance(renderable, Text) and escape_controls(renderable.plain) != renderable.plain:
            plain, escaped = renderable.plain, renderable.copy()
            escaped.plain = escape_controls(plain)
            escaped.spans = [
                Span(_escaped_length(plain[:start]), _escaped_length(plain[:end]), style)
                for start, end, style in renderable.spans
            ]
            renderable = escaped
        return super().render(renderable, options)


def _escaped_length(text: str) -> int:
    return len(escape_controls(text))


def console(*, stderr: bool = False) -> Console:
    """The only console that commands may use. Markup and control codes in text stay text."""
    file = unescaped(sys.stderr if stderr else sys.stdout)
    return _EscapingConsole(file=file, stderr=stderr, markup=False, highlight=False, emoji=False)


def labelled(label: str, text: str) -> Text:
    """`label: text`, with the label in bold. An empty label is left out."""
    return Text.assemble((f"{label}: " if label else "", "bold"), text)


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it keeps later capitals, which notation needs."""
    return words[:1].upper() + words[1:]


def notes(warnings: Iterable[str]) -> list[Text]:
    return [Text(f"Note: {note}") for note in warnings]


# Boards


def board(position: Position | PendingMove) -> Text:
    """Draws all that the position holds. Pass a player's view to keep hidden cards hidden."""
    lines = position.diagram()
    rows = [Text.assemble(*((text, STYLES[tint]) for text, tint in line)) for line in lines]
    for row in rows:
        row.rstrip()
    return Text("\n").join(rows)


def print_board(record: Record) -> None:
    """Prints the record's last position, its score lines and a blank line."""
    console().print(board(record.position), *score_lines(record), "", sep="\n", soft_wrap=True)


def score_lines(record: Record) -> Iterator[str]:
    """The nobles won so far. At the end of a game, the parts of each score and any tie-break."""
    sheet = solver.score_sheet(record)
    won = {
        seat: f"{'noble' if len(score.nobles) == 1 else 'nobles'} {listing(score.nobles)}"
        for seat, score in enumerate(sheet.scores, 1)
        if score.nobles
    }
    if not record.over:
        if won:
            yield "; ".join(f"p{seat} has won {nobles}" for seat, nobles in won.items()) + "."
        return
    for seat, score in enumerate(sheet.scores, 1):
        total = f"p{seat}: {plural(score.points, 'point')}"
        parts = ", ".join(
            f"{points} from {won[seat] if source == 'nobles' else source}"
            for source, points in score.parts.items()
        )
        yield f"{total}: {parts}." if parts else f"{total}."
    if record.position.winners is not None or record.tags["result"] == "round limit":
        for rule, counts in sheet.tie_breaks:
            tied = ", ".join(f"p{seat} {count}" for seat, count in counts.items())
            yield f"Tie-break, {rule}: {tied}."


def game_over(winners: Sequence[int]) -> str:
    if not winners:  # only a solo game can end so
        return "The game is over, and lost."
    names = listing(f"p{seat}" for seat in winners)
    return f"The game is over: {names} {'wins' if len(winners) == 1 else 'share the win'}."


# The full reports of `analyse` and `compare`


def analysis(report: Analysis, top: int, outlook: Outlook | None = None) -> Group:
    """The `top` best moves. With an outlook, also the verdict, the reason and what lies ahead."""
    if (winners := report.position.winners) is not None:
        return Group(Text(game_over(winners), "bold"))
    parts: list[RenderableType] = []
    if rows := report.choices[:top]:
        parts += [_ranking(rows), Text()]
    else:
        example = report.position.moves()[0]
        parts.append(f"Chance acts next. For advice, first add its outcome, such as `{example}`.")
    if outlook:
        verdict = _verdict("Best", rows[0][0], outlook, only_move=len(report.moves) == 1)
        parts += [Text(verdict, "bold"), *_reason(outlook), *_forecast(outlook)]
    shares = ", ".join(f"p{seat} {percent(share)}" for seat, share in enumerate(report.win, 1))
    parts.append(f"Win chances: {shares}")
    if rows:
        effort = f"{report.nodes:,} nodes in {report.seconds:.2f} s"
        shown = f"{sum(map(len, rows))} of {len(report.moves)} moves shown"
        parts.append(Text(f"{shown}; {effort}", "dim"))
    return Group(*parts, *notes(report.notes))


def comparison(report: Comparison) -> Group:
    """The moves in the order named, the gap between the first two, and the reason for it."""
    outlook, verdict = report.outlook, "The moves are the same."
    if outlook.runner_up:
        best = next(ranked for ranked in report.moves if ranked.move == report.best)
        verdict = _verdict("Best by search", best, outlook)
    return Group(
        _ranking([ranked] for ranked in report.moves),
        Text(),
        Text(verdict, "bold"),
        labelled("Gap", report.gap_words),
        *([labelled("Rollouts", report.rollout_words)] if report.rollout_words else []),
        *_reason(outlook),
        *_forecast(outlook),
        Text(f"{report.nodes:,} nodes, shared equally", "dim"),
        *notes(report.notes),
    )


def _ranking(rows: Iterable[Sequence[RankedMove]]) -> Table:
    """A row is a move followed by its variants, such as other ways to pay for the same card."""
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
    for heading in ("", "win", "+/-"):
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
        margin = "proven" if ranked.proven else f"{100 * ranked.margin:.1f}"
        table.add_row(f"{rank}.", ranked.proven or ranked.win_words, margin, text)
    return table


def _verdict(label: str, best: RankedMove, outlook: Outlook, only_move: bool = False) -> str:
    start = f"{label}: {best.move}"
    if best.proven == "win":
        return f"{start}. It wins by force."
    if best.proven == "loss":
        return f"{start}. It loses against best play."
    if only_move:
        return f"{start}. It is the only move."
    if outlook.runner_up and outlook.too_close:
        return f"{start}, but too close to call against {outlook.runner_up.move}."
    return f"{start}."


def _reason(outlook: Outlook, name_runner_up: bool = True) -> list[Text]:
    """Why the best move beats the runner-up, or only how they differ if they are too close."""
    if not outlook.runner_up:
        return []
    other = outlook.runner_up.move
    if outlook.too_close:
        label = f"How it differs from {other}" if name_runner_up else "Difference"
    else:
        label = f"Why it beats {other}" if name_runner_up else "Why"
    return [labelled(label, outlook.reason)]


def _forecast(outlook: Outlook, prizes_per_seat: int = 3) -> list[Text]:
    """The threat, then the plan and the time left in the game."""
    sentences = outlook.sentences(prizes_per_seat)
    return [labelled(sentence.heading, str(sentence)) for sentence in sentences]


# The short advice of `play` and `table`


class ScreenSpace(NamedTuple):
    """The rows that are free between the board and the prompt."""

    console: Console
    rows: int

    def fits(self, lines: list[Text]) -> bool:
        return sum(len(line.wrap(self.console, self.console.width)) for line in lines) <= self.rows


def advice(report: Analysis, space: ScreenSpace | None = None) -> list[Text]:
    """The best move, the runner-up and the outlook. Lines that do not fit `space` are dropped."""
    outlook = solver.outlook(report)
    moves = list(_best_moves(report.moves[0], outlook))
    reason = _reason(outlook, name_runner_up=False)
    forecast = _forecast(outlook, max(PLAN_PRIZES // report.position.players, 1))
    if space is None or space.fits(moves + reason + forecast):
        return moves + reason + forecast
    # The threat is the forecast's first line, and always stays. Then add the other lines that fit,
    # the most useful first. Between moves that are too close to call, the reason matters least.
    kept, pointer = forecast[:1], Text("`hint` says more.", "dim")
    for line in forecast[1:] + reason if outlook.too_close else reason + forecast[1:]:
        if space.fits([*moves, *kept, line, pointer]):
            kept.append(line)
    shown = moves + [line for line in reason + forecast if line in kept]
    # The pointer gets a row of its own, or else ends the last line that has room for it.
    layouts = [[*shown, pointer]]
    for index in reversed(range(len(shown))):
        layouts.append([*shown[:index], shown[index] + " " + pointer, *shown[index + 1 :]])
    return next(filter(space.fits, layouts), shown)


def pending_advice(report: Analysis) -> list[Text]:
    """For a half-played move. There is no outlook, because its games would not know the draw."""
    return [_best(report.moves[0]), _runner_up(report.moves[1], report.too_close)]


def _best_moves(best: RankedMove, outlook: Outlook) -> Iterator[Text]:
    """The best move, the rest of its turn, and the runner-up."""
    yield _best(best)
    if rest := list(takewhile(lambda move: move.seat == best.move.seat, best.line[1:])):
        yield Text(f"Then: {', '.join(map(str, rest))}")
    if outlook.runner_up:
        yield _runner_up(outlook.runner_up, outlook.too_close)


def _best(ranked: RankedMove) -> Text:
    text = labelled(f"Best ({_chances(ranked)})", ranked.move.words)
    return text.append(f" [{ranked.move}]", "dim")


def _runner_up(ranked: RankedMove, too_close: bool) -> Text:
    caveat = ", too close to call" if too_close else ""
    return Text(f"Runner-up ({_chances(ranked)}{caveat}): {ranked.move.words}")


def _chances(ranked: RankedMove) -> str:
    if ranked.proven:
        return "wins by force" if ranked.proven == "win" else "loses by force"
    return f"{ranked.win_words} +/- {max(100 * ranked.margin, 1):.0f} to win"
