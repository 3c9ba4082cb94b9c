"""A search's result as the page shows it: the library's JSON, with moves that can be drawn."""

import solver
from solver import Analysis
from solver._web.views import Json

DRAWN_LINES = 10  # of the best moves
DRAWN_REPLIES = 3  # of each line


def report(analysis: Analysis, top: int | None = None) -> Json:
    found = analysis.to_dict(top)
    for ranked, row in zip(analysis.moves[:DRAWN_LINES], found["moves"], strict=False):
        replies = ranked.line[1 : 1 + DRAWN_REPLIES]
        row["replies"] = [move.to_dict() | {"seat": move.seat} for move in replies]
    return found


def advice(analysis: Analysis, top: int | None = None) -> Json:
    """The report, with the threat, which a player at a table should know besides."""
    threat = solver.outlook(analysis).threat if analysis.moves else None
    told = threat and threat.to_dict() | {"sentence": threat.sentence.to_dict()}
    return report(analysis, top) | {"threat": told}
