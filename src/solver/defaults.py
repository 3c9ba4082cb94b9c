"""The levels, searchers and default limits, for a front end to show."""

LEVELS = range(1, 9)
LEVEL = 4
SEARCHERS = ("mcts", "expectimax")
EVALUATORS = ("network", "heuristic", "rollout")
SECONDS = 1.0  # for a search that is given no limit
MEMORY = 512  # megabytes
