"""Positions and games as the page draws them."""

from typing import Any

from solver._model.position import Move, Position


def view_of(position: Position, *, with_moves: bool = True) -> dict[str, Any]:
    """All of it reaches the page, so the caller first takes out what must stay hidden."""
    game, state = position._game, position._state
    moves = position.moves() if with_moves and position.turn else []
    return {
        "game": position.game,
        "text": str(position),
        "turn": position.turn,
        "winners": position.winners,
        "scores": list(game.scores(state)),
        "last_round": game.last_round(state),
        "notes": game.notes(state),
        "scene": game.board(state),
        "moves": [_choice(move) for move in moves],
        "chances": [_choice(move) | {"chance": odds} for move, odds in position.chances()],
    }


def _choice(move: Move) -> dict[str, Any]:
    return {"move": str(move), "words": move.words}
