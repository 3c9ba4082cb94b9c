"""`solver compare`: some moves of a position, weighed against each other."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

import click

import solver
from solver import InputError, Move, Position, _defaults
from solver._cli import options
from solver._cli.analyse import stopped_by_ctrl_c
from solver._cli.positions import LONGEST_MOVE, read_leading_source
from solver._text import listing, quote
from solver.dialogue import Dialogue


@click.command(epilog=options.POSITION_HELP)
@click.argument("words", nargs=-1, required=True, metavar="POSITION MOVE MOVE...")
@options.time_option
@options.nodes_option
@click.option(
    "--rollouts", type=int, default=0, metavar="N", help="Also play each move out N times."
)
@options.threads_option
@options.seed_option
@options.eval_option
@options.json_option
@options.components_option
def compare(
    words: tuple[str, ...],
    time: float | None,
    nodes: int | None,
    rollouts: int,
    threads: int | None,
    seed: int | None,
    evaluator: str | None,
    as_json: bool,
    components: Path | None,
) -> None:
    """Weigh moves against each other, and say why one is better.

    The moves share one second of search, or --time or --nodes, equally. The short forms of `play`
    work too. Ctrl-C prints what it has.
    """
    record, rest = read_leading_source(words, components)
    position = record.position
    moves = list(_read_moves(position.view(position.turn), rest)) if position.turn else []
    threads = _defaults.all_cores() if threads is None else threads
    with stopped_by_ctrl_c() as cancel, _progress_bar() as progress:
        found = solver.compare(
            position,
            moves,
            time,
            nodes,
            rollouts=rollouts,
            threads=threads,
            seed=seed,
            evaluator=evaluator,
            progress=progress,
            cancel=cancel,
        )
    if as_json:
        click.echo(json.dumps(found.to_dict()))
        return
    from solver._cli import render, scores

    console = render.console()
    console.print(render.board(position), *scores.under_board(record), "", sep="\n", soft_wrap=True)
    console.print(render.comparison(found))


def _read_moves(view: Position, words: Sequence[str]) -> Iterator[Move]:
    """An argument with a space is one move. Of the others, as many are joined as make one."""
    while words:
        loose = list(takewhile(lambda word: " " not in word, words[:LONGEST_MOVE])) or [words[0]]
        for used in range(len(loose), 0, -1):
            with suppress(InputError):
                yield _read_move(view, " ".join(loose[:used]))
                break
        else:
            _refuse(view, loose)
        words = words[used:]


def _refuse(view: Position, words: Sequence[str]) -> None:
    """Blames the words up to the next verb or short form, which must begin another move."""
    verbs = {str(move).split()[0] for move in view.moves()}

    def continues(word: str) -> bool:
        with suppress(InputError):
            _read_move(view, word)
            return False
        return word not in (*verbs, words[0])

    # After a verb, or its letter, the next word is its object even if it is a move alone.
    least = 2 if words[0] in verbs or len(words[0]) == 1 else 1
    text = " ".join([*words[:least], *takewhile(continues, words[least:])])
    try:
        _read_move(view, text)
    except InputError as error:
        raise InputError(f"in {quote(text)}, {error}") from None


def _read_move(view: Position, text: str) -> Move:
    with suppress(InputError):
        return view.parse_move(text)
    played = list(Dialogue(solver.Session(view, seed=0), _Script()).enter(text))
    if len(played) != 1:
        raise InputError("move", "give one decision")
    return view.parse_move(str(played[0][0]))


class _Script:
    """An Asker with nobody to ask. It takes a default, and refuses any other question."""

    interactive = False

    def ask(self, prompt: str, read: object, default: str = "") -> NoReturn:
        raise InputError("move", f"{prompt}: add which, as in `return wk`")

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


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.progress import Progress

    from solver._cli import render

    console = render.console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Comparing")
        yield lambda done, total: bar.update(task, completed=done, total=total)
