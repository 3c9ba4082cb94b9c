"""`solver bench`, which measures the speed and the quality of search."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import click

import solver
from solver import InputError, _defaults, defaults
from solver._cli import options
from solver._cli.options import Command
from solver._cli.progress import ProgressBar
from solver._text import plural, quote

Row: TypeAlias = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Any])

# By the key in `solver.bench()`: the row's label and the format of its figures.
CORE_ROWS = {
    "moves_listed_per_s": ("Moves listed for Python", "{:,}"),
    "perft_sequences_per_s": ("Perft sequences", "{:,}"),
    "playout_turns_per_s": ("Playout turns", "{:,}"),
    "env_steps_per_s": ("Environment steps", "{:,}"),
    "mcts_nodes_per_s": ("MCTS simulations", "{:,}"),
    "expectimax_nodes_per_s": ("Expectimax nodes", "{:,}"),
    "two_thread_speed_up": ("MCTS on two threads", "{:.2f}x"),
    "env_two_thread_speed_up": ("Environment on two", "{:.2f}x"),
    "signature": ("Signature", "{}"),
    "kernel": ("Kernel", "{}"),
}


def _read_searchers(ctx: click.Context, _: click.Parameter, texts: Sequence[str]) -> list[str]:
    """A comma starts another searcher, unless it is in a command or starts an option."""
    names = []
    for text in texts:
        built_in, *program = re.split(r"(?:^|,)\s*(?=cmd:)", text, maxsplit=1, flags=re.I)
        names += re.split(r",(?!\s*\w+\s*=)", built_in) if built_in or not program else []
        names += program
    return [name.strip() for name in names]


def _numbers_option(
    flag: str, name: str, kind: Callable[[str], float], help: str
) -> Callable[[F], F]:
    def read(ctx: click.Context, _: click.Parameter, texts: Sequence[str]) -> list[float]:
        words = [word.strip() for text in texts for word in text.split(",")]
        try:
            if any(re.fullmatch(r"0\d+", word) for word in words):  # as in 20,000
                raise ValueError
            return [kind(word) for word in words]
        except ValueError:
            wanted = "whole numbers such as 1,20" if kind is int else "seconds such as 0.01,0.1"
            cause = f"give {wanted}, with commas only between them, not {quote(','.join(texts))}"
            raise InputError(flag.lstrip("-"), cause) from None

    return click.option(flag, name, multiple=True, callback=read, metavar="LIST", help=help)


@click.command(
    cls=Command,
    examples=[
        "solver bench",
        f"solver bench {_defaults.GAME} --searcher mcts --nodes 10000,100000 --threads 1,2",
        "solver bench --save before.json",
        "solver bench --against before.json",
        f"solver bench {_defaults.GAME} --suite --plot quality.png",
    ],
)
@click.argument("game_names", nargs=-1, type=options.GameName(), metavar="[GAME]...")
@click.option(
    "--searcher",
    "searchers",
    multiple=True,
    callback=_read_searchers,
    metavar="LIST",
    help="Any of mcts and expectimax, with eval= or memory= as in `solver match`, and cmd:COMMAND "
    f"for your program.  [default: {','.join(defaults.SEARCHERS)}]",
)
@_numbers_option(
    "--nodes", "node_counts", int, f"Nodes for each search.  [default: {_defaults.BENCH_NODES}]"
)
@_numbers_option(
    "--threads",
    "thread_counts",
    int,
    "Threads to search with.  [default: 1; with --plot and no --suite, 1, 2, 4... up to the cores]",
)
@click.option(
    "--from",
    "positions",
    type=options.PATH,
    metavar="FILE",
    help="Measure speed on this file's positions, one a line, or on the end of its record.  "
    "[default: three fixed positions]",
)
@options.components_option
@click.option(
    "--repeat",
    default=_defaults.BENCH_REPEATS,
    show_default=True,
    metavar="N",
    help="How many times to measure each speed. An interval needs at least 2.",
)
@click.option(
    "--suite", is_flag=True, help="Also measure the win chance lost on the shipped test positions."
)
@_numbers_option(
    "--time",
    "times",
    float,
    "Seconds for each position of --suite.  "
    f"[default: {','.join(map(str, _defaults.SUITE_SECONDS))}, unless --nodes is given]",
)
@click.option(
    "--save",
    type=options.PATH,
    metavar="FILE",
    help="Save the results, for --against.  [default: nothing is saved]",
)
@click.option(
    "--against",
    type=options.PATH,
    metavar="FILE",
    help="Compare with results that were saved with the same options.  [default: no comparison]",
)
@click.option(
    "--plot",
    type=options.PATH,
    metavar="FILE",
    help="Draw speed by threads, and the loss of --suite by time, as PNG, SVG or PDF. It needs "
    "Matplotlib.  [default: no picture]",
)
@options.json_option(help="Print JSON, and skip the move listing, perft and two-thread figures.")
def bench(
    game_names: Sequence[str],
    searchers: list[str],
    node_counts: list[int],
    thread_counts: list[int],
    times: list[float],
    save: Path | None,
    against: Path | None,
    plot: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Measure the speed of the rules and the searchers, and the quality of the searchers' moves.

    It measures each GAME for two players. If you name none, it takes the game of --from, the games
    of --against, or else all. Each LIST is separated by commas, and every combination is measured.
    Intervals are 95%.

    The signature is a checksum of seeded searches, which changes only when the searchers, the
    rules or the networks do. The kernel is the set of processor instructions that runs the network.
    """
    picture = solver.BenchPlot(plot) if plot else None
    saved = solver.load_bench(against) if against else {}
    if saved and (missing := [game for game in game_names if game not in saved]):
        raise InputError(f"it has no results for {missing[0]}", source=against)
    if save and not save.absolute().parent.is_dir():
        raise InputError("its folder does not exist", source=save)
    if plot and not thread_counts and not settings["suite"]:
        cores = _defaults.all_cores()
        thread_counts = [*(2**power for power in range(cores.bit_length())), cores]
    chosen = searchers or node_counts or thread_counts or settings["positions"] or settings["suite"]
    settings |= {
        "full": not (as_json or chosen or against),
        "searchers": searchers or defaults.SEARCHERS,
        "nodes": node_counts or None,
        "threads": thread_counts or 1,
        "times": times or None,
    }
    games: list[str | None] = [*dict.fromkeys(game_names)]
    games = games or ([None] if settings["positions"] else [*(saved or solver.GAMES)])
    results = _measure(games, settings)

    shown = {game: dict(figures) for game, figures in results.items()}
    for game, figures in shown.items() if saved else ():
        if game not in saved:  # the game of --from
            raise InputError(f"it has no results for {game}", source=against)
        figures["against"] = solver.compare_bench(figures, saved[game])
    if as_json:
        click.echo(json.dumps(shown))
    else:
        _print_results(shown)
    for figures in shown.values():
        notes = [*figures["notes"], *figures.get("against", {}).get("notes", [])]
        options.print_notes(f"{figures['game']}: {note}" for note in notes)
    if save:
        solver.save_bench(results, save)
    if picture:
        picture.draw(results)


def _measure(games: Sequence[str | None], settings: dict[str, Any]) -> dict[str, Row]:
    results: dict[str, Row] = {}
    with ProgressBar("Measuring") as bar:

        def show_progress(done: int, total: int) -> None:
            bar.update(len(results) + done / total, len(games), games[len(results)] or "")

        for game in games:
            figures = solver.bench(game, progress=show_progress, **settings)
            results[figures["game"]] = figures
    return results


def _print_results(results: dict[str, Row]) -> None:
    first = next(iter(results.values()))
    click.echo(f"solver {first['version']} on {first['machine']}\n")
    rows = {"A second, on one thread": list(results)}
    for key, (label, template) in CORE_ROWS.items():
        if key in first:
            rows[label] = [template.format(figures[key]) for figures in results.values()]
    for label, cells in rows.items():
        click.echo(f"{label:<24}" + "".join(f"{cell:>15}" for cell in cells))
    for game, figures in results.items():
        counts = (
            f"{plural(figures['positions'], 'position')}, {plural(figures['repeat'], 'repeat')}"
        )
        click.echo(f"\n{game}: {counts}, network {figures['network'] or 'none'}")
        _print_table([_run_cells(run) for run in figures["runs"]])
        if suite := figures.get("suite"):
            click.echo(f"\n{game}: points of win chance lost on {suite['positions']} positions")
            _print_table([_suite_cells(row) for row in suite["results"]])
            click.echo(f"The reference searches disagree by {100 * suite['disagreement']:.2f}.")
        if change := figures.get("against"):
            verdict = f"changed from {change['signature']}" if change["signature_changed"] else ""
            click.echo(f"\n{game} against the saved results: signature {verdict or 'unchanged'}")
            _print_table([_ratio_cells(run) for run in change["runs"]])
            _print_table([_loss_change_cells(row) for row in change["suite"]])
            playouts, env = change["playout_ratio"], change["env_ratio"]
            click.echo(f"Measured once: playouts {playouts:.2f}x, the environment {env:.2f}x.")


def _run_cells(run: Row) -> dict[str, str]:
    return _conditions(run) | _estimate("Nodes a second", run, "nodes_per_s", "{:,.0f}".format)


def _suite_cells(row: Row) -> dict[str, str]:
    return {
        **_conditions(row),
        "Took ms": f"{1000 * row['seconds']:.2f}",
        **_estimate("Lost", row, "loss", lambda share: f"{100 * share:.2f}"),
        "Best move": f"{row['best_moves']:.0%}",
        "Depth": "" if row["depth"] is None else f"{row['depth']:.1f}",
    }


def _ratio_cells(run: Row) -> dict[str, str]:
    cells = _conditions(run) | _estimate("Speed", run, "ratio", "{:.2f}x".format)
    return cells | {"Verdict": _verdict(run, 1, below="slower", above="faster")}


def _loss_change_cells(row: Row) -> dict[str, str]:
    cells = _estimate("Lost", row, "loss_change", lambda share: f"{100 * share:+.2f}")
    return _conditions(row) | cells | {"Verdict": _verdict(row, 0, below="better", above="worse")}


def _conditions(row: Row) -> dict[str, str]:
    limit = {"Nodes": f"{row['nodes']:,}"} if row["nodes"] else {"Seconds": f"{row['time']:g}"}
    return {"Searcher": row["searcher"], **limit, "Threads": str(row["threads"])}


def _estimate(heading: str, row: Row, key: str, words: Callable[[float], str]) -> dict[str, str]:
    unbounded = row["low"] is None or row["high"] is None
    interval = "unknown" if unbounded else f"{words(row['low'])} to {words(row['high'])}"
    return {heading: words(row[key]), "95%": interval}


def _verdict(row: Row, unchanged: float, below: str, above: str) -> str:
    if row["low"] is None or row["low"] <= unchanged <= row["high"]:
        return "no clear change"
    return below if row["high"] < unchanged else above


def _print_table(rows: Sequence[dict[str, str]]) -> None:
    """Each row maps the headings to its cells. No cell is ever wrapped or cut."""
    if not rows:
        return
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        click.echo("  ".join(cells).rstrip())
