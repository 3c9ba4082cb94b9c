"""Positions and games as the page draws them."""

from typing import Any

from solver._games import GAMES, game_class
from solver._levels import DEFAULT_LEVEL, LEVELS
from solver._position import Move, Position
from solver._web.question import Question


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
        "scene": game.scene(state),
        "moves": [_choice(move) for move in moves],
        "chances": [_choice(move) | {"chance": odds} for move, odds in position.chances()],
    }


def _choice(move: Move) -> dict[str, Any]:
    return {"move": str(move), "words": move.words}


def setup(_: Question) -> dict[str, Any]:
    games = [
        {
            "name": game.name,
            "title": game.title,
            "players": list(game.seat_counts),
            "summary": game.summary,
            "options": sorted(
                {name for rules in game.training_rules for name in rules.split(",") if name}
            ),
        }
        for game in map(game_class, GAMES)
    ]
    return {"games": games, "levels": list(LEVELS), "level": DEFAULT_LEVEL}


def catalogue(question: Question) -> dict[str, Any]:
    return game_class(question.text("game")).catalogue()
