"""What the coach asks of a game, in terms of Positions and Moves.

Most of these functions call the game's `Explainer`, which works on packed states. The methods of
that class have the details. The coach also takes the types of that interface from here. Seats count
from 1 here.
"""

from solver._errors import InputError
from solver._games.explainer import LIKELY_CHANCE as LIKELY_CHANCE
from solver._games.explainer import Account as Account
from solver._games.explainer import Change as Change
from solver._games.explainer import Effect as Effect
from solver._games.explainer import Explainer
from solver._games.explainer import Option as Option
from solver._games.explainer import Phrase as Phrase
from solver._games.explainer import Spot as Spot
from solver._games.game import Played
from solver._games.registry import explainer_for, notation_for
from solver._games.sentences import Prize as Prize
from solver._games.sentences import Sentence as Sentence
from solver._games.sentences import Span as Span
from solver._games.sentences import joined as joined
from solver._games.sentences import phrase as phrase
from solver._games.sentences import say as say
from solver._games.sentences import seat_name as seat_name
from solver._model.position import (
    Move,
    Position,
    event_text,
    make_position,
    play_events,
    unpack_move,
    unpack_position,
)
from solver._model.record import Record
from solver._text import tidy


def prizes_in_sight(position: Position) -> dict[int, Prize]:
    explainer, state = _explainer(position)
    return explainer.prizes(state)


def prizes_won(move: Move) -> list[int]:
    game, state, steps = unpack_move(move)
    return explainer_for(game).prizes_won(state, steps)


def shortfall(position: Position, seat: int, prize: int) -> int | None:
    """How much the seat lacks for a prize; None if it cannot have it as things stand."""
    explainer, state = _explainer(position)
    return explainer.shortfall(state, seat - 1, prize)


def score_unit(position: Position) -> str:
    return _explainer(position)[0].score_unit


def is_opening(position: Position) -> bool:
    explainer, state = _explainer(position)
    return explainer.is_opening(state)


def next_mover(position: Position) -> int:
    """The seat to move, or the one that moves once chance has acted."""
    game, state = unpack_position(position)
    return game.rules.to_decide(state) + 1


def after_move(view: Position, move: Move) -> Position:
    """A view after a move of the full position, without any check that the view allows it."""
    game, state = unpack_position(view)
    return make_position(game, game.rules.after(state, unpack_move(move).steps))


def after_null_move(position: Position) -> Position | None:
    """The position if the mover did nothing with its turn; None if the game cannot tell."""
    explainer, state = _explainer(position)
    after = explainer.after_null_move(state)
    return None if after is None else make_position(explainer.game, after)


def threat_phrase(position: Position, seat: int) -> list[Span] | None:
    """What a rival threatens; empty if it is nothing, and None if the game cannot tell."""
    explainer, state = _explainer(position)
    return explainer.threat_phrase(state, seat - 1)


def action_phrase(move: Move) -> list[str | Prize]:
    """A move in words that follow "can"; empty if it is not worth telling."""
    game, state, steps = unpack_move(move)
    return explainer_for(game).action_phrase(state, steps)


def last_round_sentence(best: Move) -> str:
    """Whether this is the last round, or the advised move makes it so."""
    game, state, steps = unpack_move(best)
    return explainer_for(game).last_round_sentence(state, steps)


def positions_with_hindsight(record: Record) -> list[Position]:
    """The start and each position of the main line, with the hidden cards that were shown later.

    Luck must not be measured on these: only the cards that proved useful are ever shown.
    """
    positions = [record.position]
    for node in reversed(record.mainline()):
        assert node.parent
        explainer, before = _explainer(node.parent.position)
        events = tuple(map(unpack_move, node.moves))
        played = Played(unpack_position(node.position)[1], events) if events else None
        state = explainer.with_later_secrets(before, played, unpack_position(positions[-1])[1])
        positions.append(make_position(explainer.game, state))
    return positions[::-1]


def move_and_draws(position: Position, line: Move | str) -> tuple[Move, list[str]]:
    """Splits a line such as `reserve 7k draw 7w` into its move and the notation of each draw."""
    notation = notation_for(unpack_position(position)[0])
    if isinstance(line, Move) or len(notation.split(tidy(line) or "-")) == 1:
        return position.parse_move(line), []
    move, *draws = play_events(position, line, None)[1].events
    if any(event.seat for event in draws):
        raise InputError("move", "give one move, and only its draws after it")
    return position.parse_move(event_text(move)), [event_text(event) for event in draws]


def _explainer(position: Position) -> tuple[Explainer, bytes]:
    game, state = unpack_position(position)
    return explainer_for(game), state
