"""Compares MCTS in Chromium, on the static site's engine, with the native engine of this tree.

    .ci/site DIR && python bench/site_speed.py DIR

It fails if a game's signature differs, or if its rate is under 55% of the native one.
"""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import solver

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from web.conftest import CHROMIUM_FLAGS
from web.site_python import site_python

LEAST_RATIO = 0.55


def search(game, nodes):
    """Simulations a second on the bench's positions, and the searches' signature."""
    from solver._engine import bench

    analyses = bench.searches(bench.positions(game), "mcts", nodes=nodes)
    return bench._node_rate(analyses), bench.signature(analyses)


def compare(in_browser, game, nodes, rounds):
    """The two take turns, so that a drifting CPU clock affects both alike."""
    pairs = [(search(game, nodes), in_browser(search, game, nodes)) for _ in range(1 + rounds)]
    agree = all(native[1] == browser[1] for native, browser in pairs)
    # In the first round the browser is still optimising the code.
    rates = [(native[0], browser[0]) for native, browser in pairs[1:]]
    native, browser = map(median, zip(*rates, strict=True))
    ratios = [browser / native for native, browser in rates]
    print(
        f"{game}: {browser:,.0f} simulations a second, against {native:,.0f} native: "
        f"{median(ratios):.0%} (rounds: {min(ratios):.0%} to {max(ratios):.0%}); "
        f"the signatures {'agree' if agree else 'DIFFER'}"
    )
    return agree and median(ratios) >= LEAST_RATIO


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("site", type=Path, help="the folder that .ci/site built")
    parser.add_argument("--nodes", type=int, default=100_000, help="for each position")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    path = shutil.which("chromium") or sys.exit("This needs `chromium` on PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS) as browser,
        site_python(browser, options.site) as in_browser,
    ):
        print(f"Chromium {browser.version}")
        passed = [compare(in_browser, game, options.nodes, options.rounds) for game in solver.GAMES]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
