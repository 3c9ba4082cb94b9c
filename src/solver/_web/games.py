"""What the page is told of each game."""

from typing import Any

from solver._engine.levels import DEFAULT_LEVEL, LEVELS
from solver._games import GAMES, game_class
from solver._web.question import Question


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
