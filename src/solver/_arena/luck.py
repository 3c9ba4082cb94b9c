"""What the draws of a game were worth to one seat.

A draw's luck is the seat's win share after it, less the mean over all that could have come. It
averages zero whatever judges the shares, so the judge can be quick: the evaluator, with no search.
"""

from solver._core.rules import NO_ACTOR
from solver._engine.workspace import Workspace
from solver._model.position import event_of, unpacked
from solver._model.record import Record


def luck_in(record: Record, seat: int) -> float:
    """The sum over the main line, for a seat from 0."""
    game = unpacked(record.start)[0]
    rules, evaluator = game.rules, Workspace().evaluator(game, None)

    def share(state: bytes, owner: int | None) -> float:
        if rules.to_act(state) != NO_ACTOR:
            # In anyone's view but its owner's, every secret looks the same.
            state = rules.seen_by(state, owner - 1 if owner else rules.to_decide(state))
        return evaluator.shares(state)[seat]

    luck = 0.0
    for draw in (event_of(draw) for node in record.mainline() for draw in node.draws):
        outcomes, owner = game.outcomes(draw.state, draw.steps), draw.secret_of
        shares = {one.steps: share(one.state, owner) for one in outcomes}
        if draw.steps in shares:  # a deck that has run out offers no gamble
            whole = sum(one.weight for one in outcomes)
            mean = sum(one.weight * shares[one.steps] for one in outcomes) / whole
            luck += shares[draw.steps] - mean
    return luck
