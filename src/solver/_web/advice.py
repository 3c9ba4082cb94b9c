"""A search's result as the page shows it: the library's JSON, with moves that can be drawn."""

import solver
from solver import Analysis, Move, Outlook
from solver._web.views import Json

DRAWN_LINES = 10  # of the best moves
DRAWN_REPLIES = 3  # of each line
GROWTH = 8  # a running search is explained again once it has this many times the nodes


def report(analysis: Analysis, top: int | None = None) -> Json:
    found = analysis.to_dict(top)
    for ranked, row in zip(analysis.moves[:DRAWN_LINES], found["moves"], strict=False):
        replies = ranked.line[1 : 1 + DRAWN_REPLIES]
        row["replies"] = [move.to_dict() | {"seat": move.seat} for move in replies]
    return found


def advice(analysis: Analysis, top: int | None = None) -> Json:
    """The report, with the threat, and the best move's reason and plan."""
    if not analysis.moves:
        return report(analysis, top) | {"threat": None}
    return report(analysis, top) | explained(solver.outlook(analysis), analysis.moves[0].move)


def explained(outlook: Outlook, best: Move) -> Json:
    threat, runner_up = outlook.threat, outlook.runner_up
    told = threat and threat.sentence
    return {
        "threat": threat and threat.to_dict() | {"sentence": threat.sentence.to_dict()},
        "insight": {
            "move": str(best),
            "runner_up": runner_up and runner_up.move.to_dict(),
            "too_close": outlook.too_close,
            "reasons": [fact.sentence.to_dict() for fact in outlook.facts],
            "outlook": [one.to_dict() for one in outlook.sentences() if one != told],
        },
    }


class Commentary:
    """Reports on a running search. Explaining takes time from it, so most reports go without."""

    def __init__(self) -> None:
        self._nodes = 0

    def __call__(self, so_far: Analysis) -> Json:
        if so_far.nodes < GROWTH * self._nodes:
            return report(so_far)
        self._nodes = so_far.nodes
        return advice(so_far)
