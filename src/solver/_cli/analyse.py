"""`solver analyse`: the board, then the moves ranked."""

import json
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import click

import solver
from solver import Analysis, Engine, Outlook, Record, _defaults
from solver._cli import options


@click.command(epilog=options.POSITION_HELP)
@options.position_argument
@options.time_option
@options.nodes_option
@options.searcher_option
@options.threads_option
@options.seed_option
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="Moves to list.  [default: 5, or all in JSON]",
)
@options.json_option
@options.memory_option
@options.eval_option
@options.components_option
def analyse(
    words: tuple[str, ...],
    time: float | None,
    nodes: int | None,
    searcher: str,
    threads: int | None,
    seed: int | None,
    top: int | None,
    as_json: bool,
    memory: int,
    evaluator: str | None,
    components: Path | None,
) -> None:
    """Rank the moves of a position, and say why the best is best.

    It thinks for one second unless given --time or --nodes. Ctrl-C prints the best so far.
    """
    threads = _defaults.all_cores() if threads is None else threads
    engine = Engine(
        searcher=searcher, threads=threads, seed=seed, memory=memory, evaluator=evaluator
    )
    record = options.read_source(words, components)

    def explain(report: Analysis) -> Outlook | None:
        return solver.outlook(report, seed=seed or 0, evaluator=evaluator) if report.moves else None

    with stopped_by_ctrl_c() as cancel:
        search = partial(engine.analyse, record.position, time, nodes, cancel=cancel)
        if as_json:
            outlook = explain(report := search())
            rows = [[str(ranked.move) for ranked in ways] for ways in report.choices[:top]]
            more = {"choices": rows} | (outlook.to_dict() if outlook else {})
            click.echo(json.dumps(report.to_dict(top) | more))
        else:
            _show(record, search, explain, top)


@contextmanager
def stopped_by_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event, and a second one interrupts as usual."""
    cancel = threading.Event()

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cancel.set()

    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield cancel
    finally:
        signal.signal(signal.SIGINT, usual)


def _show(
    record: Record,
    search: Callable[..., Analysis],
    explain: Callable[[Analysis], Outlook | None],
    top: int | None,
) -> None:
    from rich.live import Live

    from solver._cli import render, scores

    console, shown = render.console(), top or render.DEFAULT_TOP
    live = Live(console=render.console(stderr=True), transient=True, auto_refresh=False)

    # The board waits for the search to start, so that a refusal is all that gets printed.
    @cache
    def draw_board() -> None:
        board = render.board(record.position), *scores.under_board(record)
        console.print(*board, "", sep="\n", soft_wrap=True)

    def update(so_far: Analysis) -> None:
        draw_board()
        if live.console.is_terminal and not live.console.is_dumb_terminal:
            live.start()
            live.update(render.analysis(so_far, shown), refresh=True)

    try:
        report = search(progress=update)
        outlook = explain(report)
    finally:
        live.stop()
    draw_board()
    console.print(render.analysis(report, shown, outlook))
