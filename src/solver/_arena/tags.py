"""A game's outcome as the tags of its record."""

import re

from solver._arena.config import SIDES, MatchConfig
from solver._arena.results import Effort, Outcome
from solver._errors import InputError
from solver._model.record import Record
from solver._session.session import ROUND_LIMIT
from solver.text import quote, tidy

_FORFEIT = re.compile(r"forfeit by ([ab]), which (.*)", re.IGNORECASE)
_EFFORT = re.compile(r"(\d+) moves in (\d+\.?\d*) s, (\d+) moves with (\d+) nodes")


def outcome_tags(outcome: Outcome, config: MatchConfig) -> dict[str, str]:
    tags = {"match game": _identity(config, outcome.number)}
    for seat, side in enumerate(config.seating(outcome.number), 1):
        tags[f"p{seat}"] = f"{SIDES[side]} ({config.sides[side]})"
    if outcome.forfeit:
        tags["result"] = f"forfeit by {SIDES[outcome.forfeit[0]]}, which {outcome.forfeit[1]}"
    for name, effort in zip(SIDES.lower(), outcome.efforts, strict=True):
        tags[f"effort {name}"] = (
            f"{effort.timed} moves in {effort.seconds:.6f} s, "
            f"{effort.counted} moves with {effort.nodes} nodes"
        )
    return tags


def read_outcome(record: Record, config: MatchConfig, number: int) -> Outcome:
    """Unless the game was forfeited, its share comes from its moves."""
    identity, found = _identity(config, number), tidy(record.tags.get("match game", ""))
    if found != identity:
        raise InputError("match game", f"expected {quote(identity)}, not {quote(found)}")
    efforts = _read_effort(record, "effort a"), _read_effort(record, "effort b")
    result = " ".join(record.tags.get("result", "").split())
    if forfeit := _FORFEIT.fullmatch(result):
        side = SIDES.index(forfeit[1].upper())
        return Outcome.forfeited(config, number, efforts, side, forfeit[2])
    if record.position.winners is None and result.lower() != ROUND_LIMIT:
        raise InputError("result", "the moves stop before the game ends")
    return Outcome.scored(config, number, efforts, record.position)


def _identity(config: MatchConfig, number: int) -> str:
    return f"{number + 1} of seed {config.seed}"


def _read_effort(record: Record, key: str) -> Effort:
    found = _EFFORT.fullmatch(tidy(record.tags.get(key, "")))
    if not found:
        raise InputError(key, "expected a line such as '9 moves in 0.9 s, 9 moves with 90 nodes'")
    return Effort(int(found[1]), float(found[2]), int(found[3]), int(found[4]))
