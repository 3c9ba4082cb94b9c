"""Tries a program, and plays one game of a match. These are the tasks that workers run."""

from contextlib import ExitStack
from time import perf_counter
from typing import NamedTuple

from solver._arena.choosers import seated
from solver._arena.config import SIDES, MatchConfig
from solver._arena.forfeits import Forfeit
from solver._arena.origins import Origin, origin_here
from solver._arena.results import Effort, Outcome
from solver._arena.tags import outcome_tags
from solver._errors import InputError
from solver._session.session import Session

TRIAL = -1  # as a game's number, so the trial gives away no deal of the match


class Refereed(NamedTuple):
    outcome: Outcome
    record: str  # as its file will hold it; empty unless asked for
    origin: Origin


def try_program(config: MatchConfig, side: int) -> None:
    """Raises unless it answers one position well. Its process is kept for the games."""
    session = _dealt(config, TRIAL)
    seat = session.turn
    if seat is None:  # the first draw ended the game
        return
    try:
        with seated(config, TRIAL, seat - 1, side, session.position) as choose:
            choose(session.view(seat))
    except Forfeit as forfeit:
        raise InputError(
            f"player {SIDES[side]}",
            f"{config.sides[side]} failed on a trial position: it {forfeit.reason}",
        ) from None


def play_game(config: MatchConfig, number: int, recorded: bool) -> Refereed:
    session = _dealt(config, number)
    outcome, origin = _play(config, number, session), origin_here(config, session.position)
    if not recorded:
        return Refereed(outcome, "", origin)
    session.record.tags |= outcome_tags(outcome, config)
    return Refereed(outcome, str(session.record), origin)


def _dealt(config: MatchConfig, number: int) -> Session:
    config.check_files()
    return Session(config.start(number), seed=config.deal_seed(number))


def _play(config: MatchConfig, number: int, session: Session) -> Outcome:
    sides, efforts = config.seating(number), (Effort(), Effort())
    with ExitStack() as table:
        choosers = [
            table.enter_context(seated(config, number, seat, side, session.position))
            for seat, side in enumerate(sides)
        ]
        while seat := session.turn:
            side, view = sides[seat - 1], session.view(seat)
            began = perf_counter()
            try:
                choice = choosers[seat - 1](view)
            except Forfeit as forfeit:
                return Outcome.forfeited(config, number, efforts, session.record, side, forfeit)
            efforts[side].note(perf_counter() - began if choice.timed else None, choice.nodes)
            session.play(choice.move)
    return Outcome.scored(config, number, efforts, session.record)
