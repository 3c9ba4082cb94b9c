"""Boards and analyses for the terminal. Colour only decorates."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Span, Text

from solver import PendingMove, Position
from solver._cli.streams import unescaped
from solver._text import escape_controls, listing, percent, plural

if TYPE_CHECKING:
    from solver import Analysis, Comparison, Outlook, RankedMove

DEFAULT_TOP = 5
LINE_MOVES = 4  # shown after the move itself

# White and black bring their own background, and the rest are mid-tones, so that all of them
# show on light and dark terminals.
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
        """Every piece of text comes through here, also from within a table."""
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


def board(position: Position | PendingMove) -> Text:
    """The position exactly as given: pass a view to keep secrets."""
    lines = position.diagram()
    rows = [Text.assemble(*((text, STYLES[tint]) for text, tint in line)) for line in lines]
    for row in rows:
        row.rstrip()
    return Text("\n").join(rows)


def notes(warnings: Iterable[str]) -> list[Text]:
    return [Text(f"Note: {note}") for note in warnings]


def outcome(winners: tuple[int, ...]) -> str:
    if not winners:
        return "The game is over, and lost."
    names = listing(f"p{seat}" for seat in winners)
    return f"The game is over: {names} {'wins' if len(winners) == 1 else 'share the win'}."


def analysis(
    report: "Analysis", top: int | None = DEFAULT_TOP, outlook: "Outlook | None" = None
) -> Group:
    """The best moves with win chance, uncertainty and line. The verdict needs the outlook."""
    parts: list[RenderableType] = []
    winners, rows = report.position.winners, report.choices[:top]
    if winners is not None:
        return Group(Text(outcome(winners), "bold"))
    if rows:
        parts += [_ranking(rows), Text()]
    else:
        example = report.position.moves()[0]
        parts.append(Text(f"Chance acts next. Play its outcome, such as `{example}`, for advice."))
    if outlook:
        verdict = _verdict(rows[0][0], outlook, len(report.moves))
        parts += [Text(verdict, "bold"), *why(outlook), *ahead(outlook)]
    shares = ", ".join(f"p{seat} {percent(share)}" for seat, share in enumerate(report.win, 1))
    parts.append(Text(f"Win chances: {shares}"))
    if rows:
        shown = sum(map(len, rows))
        effort = f"{report.nodes:,} nodes in {report.seconds:.2f} s"
        parts.append(Text(f"{shown} of {len(report.moves)} moves shown; {effort}", "dim"))
    return Group(*parts, *notes(report.notes))


def comparison(found: "Comparison") -> Group:
    """The moves in the order named, the gap between the first two, and why."""
    (first, second, *_), outlook = found.moves, found.outlook
    best = next(ranked for ranked in found.moves if ranked.move == found.best)
    gap = f"{100 * found.gap:+.1f} +/- {100 * found.margin:.1f}"
    lines = [topic("Gap", f"{gap} points of win chance for {first.move} over {second.move}.")]
    if rollout := found.rollout:
        wins = listing(percent(win) for win in rollout.wins)
        span = f"95%: {100 * rollout.low:+.1f} to {100 * rollout.high:+.1f}"
        result = f"favours {(first if rollout.gap > 0 else second).move}"
        if rollout.low <= 0 <= rollout.high:
            result = "does not tell them apart"
        each = f"The moves won {wins} of {plural(rollout.games, 'game')} each, luck taken off."
        lines.append(
            topic("Rollouts", f"{100 * rollout.gap:+.1f} ({span}), which {result}. {each}")
        )
    verdict = "The moves are the same."
    if outlook.runner_up:
        verdict = _verdict(best, outlook, len(found.moves), "Best by search")
    return Group(
        _ranking([ranked] for ranked in found.moves),
        Text(),
        Text(verdict, "bold"),
        *lines,
        *why(outlook),
        *ahead(outlook),
        Text(f"{found.nodes:,} nodes, shared equally", "dim"),
        *notes(found.notes),
    )


def why(outlook: "Outlook", named: bool = True) -> list[Text]:
    """The reason, if there is one. Between moves that are too close, it is only a difference."""
    if not outlook.runner_up:
        return []
    other = outlook.runner_up.move
    if outlook.too_close:
        return [topic(f"How it differs from {other}" if named else "Difference", outlook.reason)]
    return [topic(f"Why it beats {other}" if named else "Why", outlook.reason)]


def ahead(outlook: "Outlook", most: int = 3) -> list[Text]:
    return [topic(sentence.heading, str(sentence)) for sentence in outlook.sentences(most)]


def topic(heading: str, text: str) -> Text:
    return Text.assemble((f"{heading}: " * bool(heading), "bold"), text)


def _ranking(rows: Iterable[Sequence["RankedMove"]]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
    for heading in ("", "win", "+/-"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("move, then the line expected")
    for rank, (ranked, *others) in enumerate(rows, 1):
        if ranked.proven:
            win, error = str(ranked.proven), "proven"
        else:
            win, error = _win(ranked), f"{100 * ranked.margin:.1f}"
        line = " > ".join(str(move) for move in ranked.line[: 1 + LINE_MOVES] or [ranked.move])
        words = ranked.move.words
        text = Text.assemble((words[:1].upper() + words[1:], "bold" if rank == 1 else ""), "\n")
        text.append(line, "dim")
        if others:
            nearest = f"{others[0].move} ({others[0].proven or _win(others[0])})"
            more = f", and {plural(len(others) - 1, 'more way')}" * (len(others) > 1)
            text.append(f"\nor {nearest}{more}", "dim")
        table.add_row(f"{rank}.", win, error, text)
    return table


def _win(ranked: "RankedMove") -> str:
    return percent(min(max(ranked.win, 0.001), 0.999))


def _verdict(first: "RankedMove", outlook: "Outlook", moves: int, heading: str = "Best") -> str:
    best = f"{heading}: {first.move}"
    if first.proven == "win":
        return f"{best}. It wins by force."
    if first.proven == "loss":
        return f"{best}. It loses against best play."
    if moves == 1:
        return f"{best}. It is the only move."
    if outlook.runner_up and outlook.too_close:
        return f"{best}, but too close to call against {outlook.runner_up.move}."
    return f"{best}."
