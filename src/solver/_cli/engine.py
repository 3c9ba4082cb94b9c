"""`solver engine`"""

import sys
from pathlib import Path

import click

import solver
from solver._cli import options


@click.command()
@options.components_option
def engine(components: Path | None) -> None:
    """Answer JSON requests on standard input, one a line, until it ends.

    \b
    > {"id": 1, "position": "splendor ...", "time": 0.1}
    < {"id": 1, "best": "take wug", "win": [0.56, 0.44], ...}

    A request may also carry nodes, searcher, threads, seed, thorough (judge every move, not just
    the best) and legal (the moves to choose from). A bad one gets {"id": 1, "error": "..."}.
    """
    solver.answer_requests(sys.stdin.buffer, sys.stdout.buffer, components=components)
