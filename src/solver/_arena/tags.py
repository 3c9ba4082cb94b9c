"""A game's outcome as the tags of its record."""

import re

from solver._arena.config import SIDES, MatchConfig
from solver._arena.forfeits import CAUSES, Cause, Forfeit
from solver._arena.results import Effort, Outcome
from solver._errors import InputError
from solver._model.record import Record
from solver._session.session import ROUND_LIMIT
from solver.text import listing, quote, tidy

_FORFEIT = re.compile(r"forfeit by ([ab]), which (.*)", re.IGNORECASE)
# The first release wrote only the reason.
_CAUSE_BY_VERB: dict[str, Cause] = {
    "exited": "exit",
    "closed": "exit",
    "gave": "timeout",
    "played": "illegal move",
}
_EFFORT = re.compile(r"(\d+) moves in (\d+\.?\d*) s, (\d+) moves with (\d+) nodes")


def outcome_tags(outcome: Outcome, config: MatchConfig) -> dict[str, str]:
    tags = _identity(config, outcome.number)
    if outcome.forfeit:
        tags["forfeit cause"] = str(outcome.cause)
        tags["result"] = f"forfeit by {SIDES[outcome.forfeit[0]]}, which {outcome.forfeit[1]}"
    for name, effort in zip(SIDES.lower(), outcome.efforts, strict=True):
        tags[f"effort {name}"] = (
            f"{effort.timed} moves in {effort.seconds:.6f} s, "
            f"{effort.counted} moves with {effort.nodes} nodes"
        )
    return tags


def read_outcome(record: Record, config: MatchConfig, number: int) -> Outcome:
    """Unless the game was forfeited, its share comes from its moves."""
    for key, wanted in _identity(config, number).items():
        if tidy(found := record.tags.get(key, "")) != tidy(wanted):
            raise InputError(key, f"expected {wanted!r}, not {found!r:.200}")
    if record.start != config.start(number):
        raise InputError("position", "the game does not start where this match's deal does")
    efforts = _read_effort(record, "effort a"), _read_effort(record, "effort b")
    result = " ".join(record.tags.get("result", "").split())
    if forfeit := _FORFEIT.fullmatch(result):
        side = SIDES.index(forfeit[1].upper())
        fault = Forfeit(_read_cause(record, forfeit[2]), forfeit[2])
        return Outcome.forfeited(config, number, efforts, record, side, fault)
    if record.position.winners is None and result.lower() != ROUND_LIMIT:
        raise InputError("result", "the moves stop before the game ends")
    return Outcome.scored(config, number, efforts, record)


def _identity(config: MatchConfig, number: int) -> dict[str, str]:
    """Which game of which match it is, and who played it."""
    tags = {"match game": f"{number + 1} of seed {config.seed}"}
    for seat, side in enumerate(config.seating(number), 1):
        tags[f"p{seat}"] = f"{SIDES[side]} ({config.sides[side]})"
    return tags


def _read_cause(record: Record, reason: str) -> Cause:
    if "forfeit cause" not in record.tags:
        return _CAUSE_BY_VERB.get(reason.partition(" ")[0].lower(), "bad reply")
    found = tidy(record.tags["forfeit cause"])
    for cause in CAUSES:
        if cause == found:
            return cause
    raise InputError("forfeit cause", f"expected {listing(CAUSES, 'or')}, not {quote(found)}")


def _read_effort(record: Record, key: str) -> Effort:
    found = _EFFORT.fullmatch(tidy(record.tags.get(key, "")))
    if not found:
        raise InputError(key, "expected a line such as '9 moves in 0.9 s, 9 moves with 90 nodes'")
    return Effort(int(found[1]), float(found[2]), int(found[3]), int(found[4]))
