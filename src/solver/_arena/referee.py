"""Plays one game of a match. This is the task that workers run."""

from collections.abc import Sequence
from contextlib import ExitStack
from time import perf_counter
from typing import NamedTuple

from solver._arena.bots import Forfeit
from solver._arena.players import Player, seated
from solver._arena.results import Effort, Outcome
from solver._arena.tags import outcome_tags
from solver._arena.terms import Terms
from solver._core.rules import ROUNDS
from solver._engine.run import glance
from solver._formats.records import Record
from solver._model.position import deal, move_of


class Refereed(NamedTuple):
    outcome: Outcome
    record: str  # empty unless asked for


def play_game(terms: Terms, number: int, recorded: bool) -> Refereed:
    terms.check_files()
    with ExitStack() as table:
        players = [
            table.enter_context(
                seated(
                    terms.entrants[side],
                    rng=terms.search_stream(number, seat),
                    game=number + 1,
                    role=(terms.token, side),
                    allowance=terms.allowance,
                )
            )
            for seat, side in enumerate(terms.sides(number))
        ]
        outcome, record = _play(terms, number, players)
    if not recorded:
        return Refereed(outcome, "")
    record.tags = outcome_tags(outcome, terms)
    return Refereed(outcome, record.text())


def _play(terms: Terms, number: int, players: Sequence[Player]) -> tuple[Outcome, Record]:
    luck, sides, efforts = terms.luck(number), terms.sides(number), (Effort(), Effort())
    position = deal(terms.game, terms.players, terms.rules, terms.components, luck)
    for entrant in terms.entrants:
        if entrant.searches:
            glance(position, entrant.settings)  # reads its network before any clock starts
    record, turns, last = Record(position), 0, position.turn
    while (seat := position.turn) is not None:
        turns += seat != last
        if turns >= ROUNDS * terms.players:
            break
        last, side, view = seat, sides[seat - 1], position.view(seat)
        began = perf_counter()
        try:
            choice = players[seat - 1].choose(view)
        except Forfeit as forfeit:
            return Outcome.forfeited(terms, number, efforts, side, str(forfeit)), record
        efforts[side].note(perf_counter() - began if choice.timed else None, choice.nodes)
        position = record.play(move_of(position._game, position._state, choice.steps), luck).after
    return Outcome.scored(terms, number, efforts, position), record
