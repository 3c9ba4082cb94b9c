"""A table's own page, which holds one position and no moves."""

from solver._errors import InputError
from solver._formats.imports.bga.shapes import FIELD, GAME_END, PASS, TURN
from solver._formats.imports.bga.table import Table
from solver._formats.imports.documents import damaged
from solver._formats.imports.positions import board_of
from solver._model.record import Record
from solver.text import listing


def read_live(table: Table) -> Record:
    state = table.setup.gamestate.id
    if state not in (TURN, PASS, GAME_END):
        raise InputError(
            FIELD,
            "this live page was loaded in the middle of a turn, so it holds no whole position; "
            "reload it between turns, or save the replay once the game is over",
        )
    record = table.record()
    board = board_of(record.start)
    for level, (row, ours) in enumerate(zip(table.rows, board.decks, strict=True), 1):
        if row.count not in (None, ours):
            raise damaged(FIELD, f"deck {level} holds {row.count}, and the cards leave {ours}")
    if state == GAME_END and not record.over:
        record.tags["result"] = "ended early"
    record.notes.append(
        "This is a live page, not a replay: it has no moves, and shows the board as it was when "
        "the page loaded, which may be the opening. For the whole game, save its replay."
    )
    if blind := [f"p{p.seat}" for p in board.players if any(not r.card for r in p.reserved)]:
        record.notes.append(
            f"The page hides the reserved cards of {listing(blind)}, even those taken face up, "
            "so only their levels are known."
        )
    if any(held.card for player in board.players for held in player.reserved):
        record.notes.append(
            "It does not say which of your reserves were blind, so they count as seen by everyone."
        )
    return record
