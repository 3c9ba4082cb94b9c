"""`solver bench`."""

import json

import click

from solver._cli import options
from solver._games import GAMES


@click.command()
@click.argument(
    "games", nargs=-1, type=click.Choice(list(GAMES), case_sensitive=False), metavar="[GAME]..."
)
@options.json_option
def bench(games: tuple[str, ...], as_json: bool) -> None:
    """Measure the speed of search on fixed two-player positions, for every game by default.

    The signature changes only when the searchers, the rules or the networks do.
    """
    from solver._engine import bench as _bench

    places = {game: _bench.positions(game) for game in games or GAMES}
    if as_json:
        click.echo(json.dumps({game: _bench.measure(places[game])._asdict() for game in places}))
        return
    columns = []
    for game, positions in places.items():
        speeds = _bench.measure(positions)
        columns.append(
            {
                "A second, on one thread": game,
                "Moves listed for Python": f"{_bench.listing_rate(positions):,}",
                "Perft sequences": f"{_bench.perft_rate(positions[0]):,}",
                "Playout turns": f"{speeds.playout_turns_per_s:,}",
                "MCTS simulations": f"{speeds.mcts_nodes_per_s:,}",
                "Expectimax nodes": f"{speeds.expectimax_nodes_per_s:,}",
                "MCTS on two threads": f"{_bench.speed_up(positions[0]):.2f}x",
                "Signature": speeds.signature,
            }
        )
    for label in columns[0]:
        click.echo(f"{label:<24}" + "".join(f"{column[label]:>15}" for column in columns))
