"""`solver`, which reads its arguments as they were typed and then spends next to nothing."""

import re

import click

from solver._cli.main import main

# By the name of a command's parameter: the most that it may be, and its value if none is given.
BUDGETS = {
    "games": 2,
    "nodes": 20,
    "time": 0.05,
    "rollouts": 4,
    "round": 2,
    "threads": 1,
    "jobs": 1,
    "port": 0,
}
SETTINGS = {"no_browser": True, "grace": 120.0}
PLAYERS = "a", "b"


def cut_down(given):
    budgets = {name: most for name, most in BUDGETS.items() if name in given}
    if given.get("scheduler"):
        del budgets["jobs"]
    for name, most in budgets.items():
        if isinstance(given[name], int | float | None):
            given[name] = min(given[name] or most, most)
    if given.get("node_counts"):
        given["node_counts"] = [BUDGETS["nodes"]]
    given.update({name: value for name, value in SETTINGS.items() if name in given})
    for name in given.keys() & PLAYERS:
        given[name] = re.sub(r"\b(nodes|time)=[\d.]+", _within_budget, given[name])


def _within_budget(limit):
    return f"nodes={BUDGETS['nodes']}" if limit[1] == "nodes" else "time=0.001"


def invoke(command, context, usual=click.Command.invoke):
    cut_down(context.params)
    return usual(command, context)


if __name__ == "__main__":
    click.Command.invoke = invoke
    main()
