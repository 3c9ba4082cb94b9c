"""The console, and boards as Rich text. No information is given by colour alone."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Span, Text

import solver
from solver._cli.streams import unescaped
from solver._text import escape_controls, listing

if TYPE_CHECKING:
    from solver import Move, PendingMove, Position, Record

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
    return _diagram_text(position.diagram())


def board_with_move(position: Position, move: Move) -> Text:
    """The board, with whatever the move touches marked."""
    return _diagram_text(position.diagram(move))


def _diagram_text(lines: Iterable[Iterable[tuple[str, str]]]) -> Text:
    rows = [Text.assemble(*((text, STYLES[tint]) for text, tint in line)) for line in lines]
    for row in rows:
        row.rstrip()
    return Text("\n").join(rows)


def print_board(record: Record, *captions: str) -> None:
    """Prints the record's last position, its score lines, any captions and a blank line."""
    lines = [*solver.score_sheet(record).lines(), *captions, ""]
    console().print(board(record.position), *lines, sep="\n", soft_wrap=True)


def game_over(winners: Sequence[int]) -> str:
    if not winners:  # only a solo game can end so
        return "The game is over, and lost."
    names = listing(f"p{seat}" for seat in winners)
    return f"The game is over: {names} {'wins' if len(winners) == 1 else 'share the win'}."
