"""`solver bench`."""

import json

import click

import solver
from solver import GAMES
from solver._cli import options

ROWS = {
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


@click.command()
@click.argument(
    "games", nargs=-1, type=click.Choice(GAMES, case_sensitive=False), metavar="[GAME]..."
)
@options.json_option
def bench(games: tuple[str, ...], as_json: bool) -> None:
    """Measure the speed of two-player search and of the environment, for every game by default.

    The signature changes only when the searchers, the rules or the networks do.
    """
    figures = {game: solver.bench(game, full=not as_json) for game in games or GAMES}
    if as_json:
        click.echo(json.dumps(figures))
        return
    rows = {"A second, on one thread": list(figures)}
    for key, (label, form) in ROWS.items():
        rows[label] = [form.format(column[key]) for column in figures.values()]
    for label, cells in rows.items():
        click.echo(f"{label:<24}" + "".join(f"{cell:>15}" for cell in cells))
