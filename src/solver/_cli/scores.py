"""The lines under a board that only its record can give."""

from collections.abc import Iterator

import solver
from solver._text import listing, plural


def under_board(record: solver.Record) -> Iterator[str]:
    """The nobles won; once the game is over, each score's parts and any tie-break."""
    sheet = solver.score_sheet(record)
    won = {
        seat: f"{'noble' if len(score.nobles) == 1 else 'nobles'} {listing(score.nobles)}"
        for seat, score in enumerate(sheet.scores, 1)
        if score.nobles
    }
    if not record.over:
        if won:
            yield "; ".join(f"p{seat} has won {nobles}" for seat, nobles in won.items()) + "."
        return
    for seat, score in enumerate(sheet.scores, 1):
        parts = [f"{n} from {won[seat] if p == 'nobles' else p}" for p, n in score.parts.items()]
        yield f"p{seat}: {plural(score.points, 'point')}{': ' * bool(parts)}{', '.join(parts)}."
    if record.position.winners is not None or record.tags["result"] == "round limit":
        for rule, counts in sheet.tie_breaks:
            level = ", ".join(f"p{seat} {count}" for seat, count in counts.items())
            yield f"Tie-break, {rule}: {level}."
