"""The tags about the players: who sits where (`p1`, `p2`, ...) and who won (`result`).

People write a result in their own words, such as "Ann resigned", "Bob wins on time" or "1-0".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from solver._defaults import HUMAN
from solver._errors import InputError, check_whole, is_whole
from solver.defaults import LEVEL, LEVELS

_SEAT_SPELLINGS: dict[str, int | str] = {
    **{f"{word}{level}": level for level in LEVELS for word in ("level", "")},
    **dict.fromkeys([HUMAN, "me", "you"], HUMAN),
    "bot": LEVEL,
}
MAX_TAG_LENGTH = 200  # characters that are read of a name or a result
_MATCH_SIDE = re.compile(r"([ab]) \(.+\)")  # as a match names its seats: A (level5)
_TIME = r"on time|(?:by |on )?time ?(?:out|forfeit)"
_EARLY_END = rf"{_TIME}|(?:by |on |after )?(?:resignation|forfeit|concession|default|abandonment)"
# In these patterns, WHO stands for any name of a player.
_GAVE_UP = (
    r"WHO(?: has| had|:)? (?:resign|concede|forfeit|surrender|abandon)(?:s|e?d)?",
    r"WHO(?: has| had|:)? (?:left|quits?|g[ai]ves? up|(?:ran|runs) out of time|time[ds] out)",
    rf"WHO(?: has| had|:)? (?:lost|loses?) (?:{_EARLY_END})",
    r"(?:resign|conced|forfeit)(?:ed|ation)?(?: by| of|:) WHO",
)
_WON = r"WHO(?: has| had|:)? (?:won|wins?|beats?)", r"(?:won by|win for|winner:?) WHO"
_LOST = (r"WHO(?: has| had|:)? (?:lost|loses?)",)
_SCORE = re.compile(r"(1 ?- ?0|0 ?- ?1)(?![\d-])")  # as in chess


class DeclaredResult(NamedTuple):
    winners: tuple[int, ...]
    resigned: int | None  # the one seat that resigned, left, forfeited or ran out of time


def seat_tags(seats: Sequence[int | str], players: int) -> dict[str, str]:
    """The tags for a list of bots' levels and people's names."""
    if isinstance(seats, str) or not isinstance(seats, Sequence):
        raise InputError("seats", 'give a list of levels and names, as in ["human", 4]')
    if len(seats) != players:
        raise InputError("seats", f"{len(seats)} are named, and the game has {players}")
    for seat in seats:
        if not isinstance(seat, str):
            check_whole("seats", seat, LEVELS[0], LEVELS[-1])
    names = (f"level {seat}" if is_whole(seat) else str(seat) for seat in seats)
    return {f"p{number}": name for number, name in enumerate(names, 1)}


def with_names(tags: Mapping[str, str], names: Sequence[str], players: int) -> dict[str, str]:
    """The tags with other names for the seats, and the same result. An empty name is left out."""
    given = seat_tags(names, players)
    renamed = {key: value for key, value in {**tags, **given}.items() if value or key not in given}
    result = declared_result(tags, players)
    if result and result != declared_result(renamed, players):  # it used a name that has changed
        seats_by_name = _seats_by_name(tags, players)

        def by_number(match: re.Match[str]) -> str:
            seats = seats_by_name.get(_folded(match[0]), set())
            return f"p{min(seats)}" if len(seats) == 1 else match[0]

        any_name = rf"(?i)(?<!\w)(?:{_any_of(seats_by_name)})(?!\w)"
        renamed["result"] = re.sub(any_name, by_number, tags["result"])
    return renamed


def seats_of(tags: Mapping[str, str], players: int) -> tuple[int | str, ...]:
    """For each seat, a bot's level or a person's name. The name is empty if no tag gives one."""
    given = (tags.get(f"p{seat}", "") for seat in range(1, players + 1))
    return tuple(_SEAT_SPELLINGS.get("".join(tag.lower().split()), tag) for tag in given)


def declared_result(tags: Mapping[str, str], players: int) -> DeclaredResult | None:
    """What the `result` tag says. None unless it shows which seats won."""
    if not (text := _folded(tags.get("result", ""))):
        return None
    seats, seats_by_name = set(range(1, players + 1)), _seats_by_name(tags, players)
    who = _any_of(seats_by_name)

    def seats_matching(patterns: Sequence[str]) -> set[int]:
        regexes = (rf"(?<!\w){pattern.replace('WHO', f'({who})')}(?!\w)" for pattern in patterns)
        names = (name for regex in regexes for name in re.findall(regex, text))
        return {seat for name in names for seat in seats_by_name[name]}

    gave_up = seats_matching(_GAVE_UP)
    losers, winners = gave_up | seats_matching(_LOST), seats_matching(_WON)
    if players == 2 and (score := _SCORE.match(text)):
        winners.add(1 if score[1].startswith("1") else 2)
    if winners & losers or not (winners or losers):
        return None
    if not gave_up and re.search(rf"\b(?:{_EARLY_END})\b", text):
        gave_up = losers or seats - winners
    resigned = min(gave_up) if len(gave_up) == 1 else None
    return DeclaredResult(tuple(sorted(winners or seats - losers)), resigned)


def _seats_by_name(tags: Mapping[str, str], players: int) -> dict[str, set[int]]:
    """Every name that a result may use. Only a side of a match stands for several seats."""
    full_names, words, sides = defaultdict(set), defaultdict(set), defaultdict(set)
    numbered: dict[str, set[int]] = {}
    for seat, occupant in enumerate(seats_of(tags, players), 1):
        name = _folded(tags.get(f"p{seat}", ""))
        full_names[name].add(seat)
        numbered |= {f"{word}{seat}": {seat} for word in ("p", "player ", "player", "seat ")}
        if side := _MATCH_SIDE.fullmatch(name):
            sides[side[1]].add(seat)
        elif isinstance(occupant, int):
            for word in "bot", f"level {occupant}", f"level{occupant}":
                words[word].add(seat)
        else:
            for word in ("i", "you", HUMAN) if occupant == HUMAN else name.split():
                words[word].add(seat)
    names = words | full_names
    unambiguous = {name: seats for name, seats in names.items() if name and len(seats) == 1}
    return unambiguous | sides | numbered


def _any_of(names: Iterable[str]) -> str:
    """A pattern that matches the longest of the names that it can."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def _folded(tag: str) -> str:
    return " ".join(str(tag)[:MAX_TAG_LENGTH].casefold().split())
