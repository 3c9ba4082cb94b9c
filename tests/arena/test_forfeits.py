import pytest

import solver
from solver._arena.results import Effort, MatchResult, Outcome


def result_of(*deals):
    """A game is A's share, or the side that forfeited it."""
    result = MatchResult(solver.match("random", "random", games=2).config)
    for deal in deals:
        outcomes = [Outcome(0, game, (Effort(), Effort())) for game in deal]
        for at, game in enumerate(deal):
            if game in ("A", "B"):
                fault = {"forfeit": ("AB".index(game), "overslept"), "cause": "timeout"}
                outcomes[at] = outcomes[at]._replace(share=float(game == "B"), **fault)
        result.add_deal(outcomes)
    return result


EVEN = [(1, 1), (1, 0), (0, 1), (0, 0)] * 25


@pytest.mark.parametrize(
    ("deals", "decided"),
    [
        (EVEN, False),
        ([*EVEN, ("A", 1)], False),
        ([*EVEN, *[("A", "A")] * 20], True),
        ([*EVEN, *[("B", "B")] * 20], True),
        ([("A", "B")] * 50, True),
        ([*EVEN, *[(1, 1)] * 16, (1, "B"), ("B", "B")], True),  # the lead is clear only with them
        ([*EVEN, *[(1, 1)] * 60, (1, "B"), ("B", "B")], False),
    ],
)
def test_the_rating_says_when_forfeits_decided_it(deals, decided):
    result = result_of(*deals)
    (elo,) = (line for line in str(result).splitlines() if line.startswith("Elo"))
    assert (result.to_dict()["decided_by_forfeits"], "forfeits" in elo) == (decided, decided)


def test_forfeits_are_counted_for_each_side_by_cause(play):
    report = play(lambda view: "take rrr", lambda view: None, games=6).to_dict()
    none = {"exit": 0, "timeout": 0, "illegal move": 0, "bad reply": 0}
    assert report["a"]["forfeit_causes"] == none | {"illegal move": 3}
    assert report["b"]["forfeit_causes"] == none | {"bad reply": 3}
    assert report["forfeit_causes"] == none | {"illegal move": 3, "bad reply": 3}
    assert (report["score"], report["decided_by_forfeits"]) == (0.5, True)
