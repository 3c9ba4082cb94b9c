"""The commands that search a position: `analyse`, `compare` and `engine`.

Rich and the move dialogue are imported where they are used, because scripts that call
`analyse --json` or start `engine` need neither and should not wait for them.
"""

from __future__ import annotations

import json
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count, takewhile
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple, NoReturn

import click

import solver
from solver import InputError, Move, Position, defaults
from solver._cli import options
from solver._cli.options import Command
from solver._text import listing, plural, quote

DEFAULT_TOP = 5
DEFAULT_TIME = f"[default: {defaults.SECONDS:g}, unless --nodes is given]"

seed_option = options.seed_option(
    help="With --nodes alone and --threads 1, the same number gives the same result.  "
    "[default: random]"
)
evaluator_option = click.option(
    "--eval",
    "evaluator",
    metavar="NAME",
    help="What judges positions: network (the shipped one), heuristic (a hand-written formula), "
    "rollout (games played to the end), or the path of a network file.  [default: network]",
)
move_option = click.option(
    "--move",
    "move_number",
    type=int,
    metavar="N",
    help="Take the position before move N of a game, as `solver review` numbers the moves, and as "
    "its mover saw it.  [default: the last position]",
)


class Subject(NamedTuple):
    """The position that a command is asked about."""

    record: solver.Record
    position: Position
    number: int | None = None  # the value of --move
    played: Move | None = None  # that move of the record

    @classmethod
    def read(cls, words: Sequence[str], components: Path | None, number: int | None) -> Subject:
        record = options.read_position_argument(words, components)
        if number is None:
            nodes = record.mainline()
            only_positions = nodes and not any(node.moves for node in nodes)
            if only_positions and not any("--each" in note for note in record.notes):
                unused = f"Of {len(nodes) + 1} positions, only the last is used."
                options.print_notes([f"{unused} `solver analyse --each` answers for them all."])
            return cls(record, record.position)
        _, decisions = solver.decisions_of(record)
        if not decisions:
            raise InputError("move", "this is a position without moves; give a game's record")
        if not 1 <= number <= len(decisions):
            length = plural(len(decisions), "move")
            raise InputError("move", f"the game has {length}, so there is no move {number}")
        decision = decisions[number - 1]
        view = decision.position.view(decision.seat)
        return cls(record, view, number, view.parse_move(str(decision.move)))

    def print_board(self) -> None:
        from solver._cli import render
        from solver._cli.advice_text import Reader

        reader = Reader.of(self.record)
        if self.played is None:
            render.print_board(self.record, *reader.legend())
            return
        played = f"At move {self.number}, {reader.name(self.played.seat)} played {self.played}."
        render.print_board(solver.Record(self.position), " ".join([*reader.legend(), played]))


@click.command(
    cls=Command,
    examples=[
        "solver new | solver analyse -",
        "solver new --seed 1 | solver analyse - --nodes 20000 --top 3 --json",
        "solver new | solver analyse - --each --nodes 1000",
    ],
)
@options.position_argument
@move_option
@click.option(
    "--each",
    is_flag=True,
    help="Answer for every position in a file or a game, with one JSON object a line. The limits "
    "are for each position. Only --details adds the reasons and the continuations.",
)
@options.time_option(help=f"How long to search.  {DEFAULT_TIME}")
@options.nodes_option(
    help="Stop after this many nodes (for mcts, simulations), or at --time if that comes first.  "
    "[default: no limit]"
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"How many moves to list.  [default: {DEFAULT_TOP}, or all with --json]",
)
@options.details_option
@options.json_option(help="Print the analysis as one JSON object.")
@click.option(
    "--searcher",
    type=click.Choice(defaults.SEARCHERS, case_sensitive=False),
    default=defaults.SEARCHERS[0],
    show_default=True,
    help="Monte Carlo tree search, or expectimax.",
)
@options.threads_option
@seed_option
@click.option(
    "--memory",
    default=defaults.MEMORY,
    show_default=True,
    metavar="MB",
    help="The most megabytes that the search may use, for all threads together. "
    "At most two threads run for each megabyte.",
)
@evaluator_option
@options.components_option
def analyse(
    *,
    words: Sequence[str],
    move_number: int | None,
    each: bool,
    time: float | None,
    nodes: int | None,
    top: int | None,
    details: bool,
    as_json: bool,
    components: Path | None,
    **settings: Any,
) -> None:
    """Rank the moves of a position, and say why the best one is best.

    Each move is listed with the mover's win chance. Then come the reason, the plan, and the best
    line with its score; its draws are examples. The search sees only what the mover sees. Ctrl-C
    stops it and prints the best so far.
    """

    def explain(analysis: solver.Analysis) -> solver.Outlook | None:
        if not analysis.moves:
            return None
        return solver.outlook(analysis, seed=settings["seed"] or 0, evaluator=settings["evaluator"])

    def explained_json(analysis: solver.Analysis) -> dict[str, Any]:
        outlook = explain(analysis)
        choices = [[str(ranked.move) for ranked in group] for group in analysis.choices[:top]]
        report = analysis.to_dict(top, continuations=True) | {"choices": choices}
        return report | outlook.to_dict() if outlook else report

    def print_line(analysis: solver.Analysis) -> None:
        click.echo(json.dumps(explained_json(analysis) if details else analysis.to_dict(top)))

    if each:
        options.refuse_with("--each", "move_number")
        positions = options.read_positions_argument(words, components)
        top = top or (None if as_json else DEFAULT_TOP)
        ranked = None if details else top  # an explanation may need the other moves
        solver.analyse_many(positions, time, nodes, top=ranked, progress=print_line, **settings)
        return
    searcher = solver.Engine(**settings)
    subject = Subject.read(words, components, move_number)
    with _cancelled_by_ctrl_c() as cancel:
        search = partial(searcher.analyse, subject.position, time, nodes, cancel=cancel)
        if not as_json:
            _search_on_screen(subject, search, explain, top or DEFAULT_TOP, details)
            return
        report = explained_json(search())
        if subject.played:
            report["played"] = str(subject.played)
        click.echo(json.dumps(report))


def _search_on_screen(
    subject: Subject,
    search: Callable[..., solver.Analysis],
    explain: Callable[[solver.Analysis], solver.Outlook | None],
    top: int,
    details: bool,
) -> None:
    """Prints the board and the result. On a terminal, the ranking updates during the search."""
    from rich.live import Live

    from solver._cli import advice_text, render

    reader = advice_text.Reader.of(subject.record, details)
    live = Live(console=render.console(stderr=True), transient=True, auto_refresh=False)
    # The board waits until the search has begun, so that a bad option prints only its error.
    print_board_once = cache(subject.print_board)

    def update(so_far: solver.Analysis) -> None:
        print_board_once()
        if live.console.is_terminal and not live.console.is_dumb_terminal:
            live.start()
            live.update(advice_text.analysis(so_far, top, reader), refresh=True)

    try:
        analysis = search(progress=update)
        outlook = explain(analysis)
    finally:
        live.stop()
    print_board_once()
    render.console().print(advice_text.analysis(analysis, top, reader, outlook, subject.played))


@contextmanager
def _cancelled_by_ctrl_c() -> Iterator[Event]:
    """The first Ctrl-C sets the event, and a second one interrupts as usual."""
    cancel = Event()

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cancel.set()

    previous_handler = signal.signal(signal.SIGINT, stop)
    try:
        yield cancel
    finally:
        signal.signal(signal.SIGINT, previous_handler)


@click.command(
    cls=Command,
    examples=[
        'solver new | solver compare - "take wug" "take rr"',
        "solver new | solver compare - wug rr --rollouts 200",
    ],
)
@click.argument("words", nargs=-1, required=True, metavar="POSITION MOVE MOVE...")
@move_option
@options.time_option(help=f"How long to search, for all the moves together.  {DEFAULT_TIME}")
@options.nodes_option(help="Nodes to search, for all the moves together.  [default: no limit]")
@click.option(
    "--rollouts",
    default=0,
    show_default=True,
    metavar="N",
    help="Also play N games to the end after each move, up to a million.",
)
@options.details_option
@options.json_option(help="Print the comparison as one JSON object.")
@options.threads_option
@seed_option
@evaluator_option
@options.components_option
def compare(
    *,
    words: Sequence[str],
    move_number: int | None,
    details: bool,
    as_json: bool,
    components: Path | None,
    **settings: Any,
) -> None:
    """Compare two or more moves, and say why one is better.

    Each MOVE gets an equal share of the search. Write it as `solver moves` prints it, or in the
    short form that `solver play` takes. Ctrl-C stops the search and prints the result so far.

    With --move, it starts from what `solver review` has found in that game. One MOVE is compared
    with the move that was played, and without any, the review's better move is.
    """
    from solver._cli import advice_text, render
    from solver._cli.progress import ProgressBar

    position_words, rest = options.split_position(words)
    subject = Subject.read(position_words, components, move_number)
    position = subject.position
    moves = list(_read_moves(position.view(position.turn), rest)) if position.turn else []
    turn = _reviewed_turn(subject, settings)
    if subject.played and len(moves) < 2:
        moves = moves or ([turn.best] if turn and turn.best != turn.move else [])
        if not moves:
            known = "the review found no better move" if turn else "the game has no review yet"
            raise InputError("moves", f"{known}, so give a move to compare with {subject.played}")
        moves.append(subject.played)
    with _cancelled_by_ctrl_c() as cancel, ProgressBar("Comparing") as bar:
        comparison = solver.compare(
            position, moves, review=turn, progress=bar.update, cancel=cancel, **settings
        )
    if as_json:
        click.echo(json.dumps(comparison.to_dict()))
    else:
        subject.print_board()
        reader = advice_text.Reader.of(subject.record, details)
        render.console().print(advice_text.comparison(comparison, reader))


def _reviewed_turn(subject: Subject, settings: dict[str, Any]) -> solver.Turn | None:
    """The move of --move in a cached review: the deepest, or else one made with these limits."""
    if subject.number is None:
        return None
    cancelled = Event()  # so that a review is only looked up, and never searched
    cancelled.set()
    look_up = partial(solver.review, subject.record, cache=True, cancel=cancelled)
    reviews = [look_up(**{key: settings[key] for key in options.SearchOptions._fields})]
    with suppress(InputError):  # beyond the greatest depth
        for depth in count(1):
            reviews.append(look_up(depth=depth))
    cached = [review for review in reviews if review.complete]
    return cached[-1].turns[subject.number - 1] if cached else None


def _read_moves(view: Position, words: Sequence[str]) -> Iterator[Move]:
    """Reads moves with or without quotes, taking the longest run of words that is a move."""
    while words:
        candidates = options.next_move_words(words)
        for length in range(len(candidates), 0, -1):
            with suppress(InputError):
                yield _read_move(view, " ".join(candidates[:length]))
                break
        else:
            _raise_for_bad_move(view, candidates)
        words = words[length:]


def _raise_for_bad_move(view: Position, words: Sequence[str]) -> None:
    """Raises the error for the move that the words begin with, and quotes only that move."""
    verbs = {str(move).split()[0] for move in view.moves()}

    def is_same_move(word: str) -> bool:
        """False for a verb or a short form, which must begin the next move."""
        with suppress(InputError):
            _read_move(view, word)
            return False
        return word not in (*verbs, words[0])

    # The word after a verb or its initial is the verb's object, even if it is a short form too.
    known = 2 if words[0] in verbs or len(words[0]) == 1 else 1
    text = " ".join([*words[:known], *takewhile(is_same_move, words[known:])])
    try:
        _read_move(view, text)
    except InputError as error:
        raise InputError(f"in {quote(text)}, {error}") from None


def _read_move(view: Position, text: str) -> Move:
    """Reads full notation, or else expands a short form by playing it in a scratch session."""
    from solver.dialogue import Dialogue

    with suppress(InputError):
        return view.parse_move(text)
    played = list(Dialogue(solver.Session(view, seed=0), _DefaultAnswers()).enter(text))
    if len(played) != 1:
        raise InputError("move", "give one decision")
    return view.parse_move(str(played[0][0]))


class _DefaultAnswers:
    """A `solver.dialogue.Asker` that takes each default, and refuses a question without one."""

    interactive = False

    def ask(self, prompt: str, read: object, default: str = "") -> NoReturn:
        raise InputError("move", f"{prompt}: give the whole move, as `solver moves` prints it")

    def choose(self, question: str, options: Sequence[str], default: str = "") -> int:
        if not default:
            raise InputError("move", f"{question}: {listing(options, 'or')}?")
        return int(default) - 1

    def confirm(self, question: str, default: bool) -> bool:
        return default

    def say(self, text: object) -> None:
        pass

    def complain(self, error: InputError) -> None:
        raise error

    def echo(self, items: Sequence[str]) -> None:
        pass


@click.command(cls=Command, examples=['solver match "cmd:solver engine" greedy --games 2'])
@options.components_option
def engine(components: Path | None) -> None:
    """Serve another program: answer JSON requests, one a line, until standard input ends.

    A reply is the request's id with the ranking, as in `solver analyse --json`, or with an error.

    \b
    > {"id": 1, "position": "...", "time": 0.1}
    < {"id": 1, "best": "take wug", "win": [0.56, 0.44], ...}

    \b
    A request's keys:
      position   the position's text; the only key that is required
      id         any value, which the reply repeats
      time       seconds to search (default: 1, unless nodes is given)
      nodes      nodes to search (default: no limit)
      legal      a list of the moves to choose from (default: all)
      searcher   mcts (the default) or expectimax
      threads    threads to search with (default: 1)
      seed       makes a search by nodes repeatable (default: random)
      thorough   true judges every move; by default, only the best is sought
    """
    solver.answer_requests(sys.stdin.buffer, sys.stdout.buffer, components=components)
