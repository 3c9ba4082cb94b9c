"""Plays one game of a match. This is the task that workers run."""

from contextlib import ExitStack
from time import perf_counter
from typing import NamedTuple

from solver._arena.bots import Forfeit
from solver._arena.choosers import seated
from solver._arena.config import MatchConfig
from solver._arena.results import Effort, Outcome
from solver._arena.tags import outcome_tags
from solver._session.session import Session


class Refereed(NamedTuple):
    outcome: Outcome
    record: str  # as its file will hold it; empty unless asked for


def play_game(config: MatchConfig, number: int, recorded: bool) -> Refereed:
    config.check_files()
    session = Session.new(
        config.game,
        config.players,
        config.deal_seed(number),
        rules=config.rules,
        components=config.components,
    )
    outcome = _play(config, number, session)
    if not recorded:
        return Refereed(outcome, "")
    session.record.tags |= outcome_tags(outcome, config)
    return Refereed(outcome, str(session.record))


def _play(config: MatchConfig, number: int, session: Session) -> Outcome:
    sides, efforts = config.seating(number), (Effort(), Effort())
    with ExitStack() as table:
        choosers = [
            table.enter_context(seated(config, number, seat, session.position))
            for seat in range(config.players)
        ]
        while seat := session.turn:
            side, view = sides[seat - 1], session.view(seat)
            began = perf_counter()
            try:
                choice = choosers[seat - 1](view)
            except Forfeit as forfeit:
                return Outcome.forfeited(config, number, efforts, side, str(forfeit))
            efforts[side].note(perf_counter() - began if choice.timed else None, choice.nodes)
            session.play(choice.move)
    return Outcome.scored(config, number, efforts, session.position)
