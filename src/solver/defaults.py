"""The levels, searchers and default limits, for a front end to show."""

from solver._defaults import IN_BROWSER as _IN_BROWSER

LEVELS = range(1, 9)
LEVEL = 4
SEARCHERS = ("mcts", "expectimax")
EVALUATORS = ("network", "heuristic", "rollout")
SECONDS = 1.0  # for a search that is given no limit
MEMORY = 48 if _IN_BROWSER else 512  # megabytes
