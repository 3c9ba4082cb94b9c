# mypy: ignore-errors
"""Adapts a game that still has every method on its Game class. To be deleted."""

from importlib import import_module

from solver._games.corrections import Corrections
from solver._games.notation import Notation
from solver._games.presentation import Presentation
from solver._games.training import Training

_states = {}


def remembered(board, state):
    _states[id(board)] = board, state
    return board


def state_of(board):
    return _states[id(board)][1]


def adapted(kind, explainer):
    package = kind.__module__.rpartition(".")[0]
    board_of, parts_of = kind.board, kind.parts
    kind.board = lambda game, state: remembered(board_of(game, state), state)
    kind.parts = lambda game, state, steps: remembered(parts_of(game, state, steps), (state, steps))

    class OldNotation(Notation):
        parse = kind.parse

        def fields(self, state):
            return self.game.fields(state)

        def spell(self, state, steps):
            return self.game.spell(state, steps)

        def split(self, line):
            return self.game.split(line)

        def read(self, state, text):
            return self.game.read(state, text)

        def play(self, *given):
            return self.game.play(*given) if hasattr(kind, "play") else super().play(*given)

        def before_draw(self, state, steps):
            own = getattr(explainer(self.game), "before_draw", None)
            return own and own(state, steps)

    class OldPresentation(Presentation):
        summary, options = kind.summary, kind.offered

        def diagram(self, board, move=None):
            own = getattr(explainer(self.game), "board_lines", None)
            return own(board) if own else self.game.lines(state_of(board))

        def describe(self, board, move):
            return self.game.describe(*state_of(move))

        def rulebook(self, board):
            return self.game.rulebook(state_of(board))

        def notes(self, board, *, plain=False):
            notes = getattr(self.game, "plain_notes" if plain else "notes", self.game.notes)
            return notes(state_of(board))

        def score_parts(self, board, seat):
            own = getattr(self.game, "score_parts", None)
            return own(state_of(board), seat - 1) if own else {}

        def points_won(self, move):
            if kind.name == "glass":
                return {"nobles": move.noble.fame} if move.action == "befriend" else {}
            cards = move.card.points if move.action == "buy" else 0
            return {"cards": cards, "nobles": move.noble.points if move.noble else 0}

        def pieces_won(self, move):
            won = hasattr(kind, "noble_won") and self.game.noble_won(*state_of(move))
            return won[:1] if won else ()

        def tie_breaks(self, board):
            return self.game.tie_breaks(state_of(board)) if hasattr(kind, "tie_breaks") else {}

        @classmethod
        def catalogue(cls):
            return getattr(kind, "catalogue", dict)()

    class OldTraining(Training):
        self_play_options = kind.training_rules

        def self_play_rules(self):
            return getattr(self.game, "self_play_rules", super().self_play_rules)()

        def untrained(self):
            return self.game.untrained(b"") if hasattr(kind, "untrained") else None

        def colour_rotation(self):
            return getattr(self.game, "rotation", dict)()

        def rules_for_any_set(self):
            return getattr(self.game, "general_rules", super().rules_for_any_set)()

        def with_random_set(self, rng):
            if not hasattr(kind, "with_random_set"):
                return super().with_random_set(rng)
            return kind.with_random_set(self.game.rules.seats, self.game.options, rng)

        def env_layout(self):
            return import_module(f"{package}.layout").layout(self.game)

    class OldCorrections(Corrections):
        counted_parts = import_module(f"{package}.corrections").COUNTS

        def find(self, state, old, new):
            return import_module(f"{package}.corrections").find(self.game, state, old, new)

    if hasattr(explainer, "pending_board"):
        kind.pending_board = lambda game, *given: explainer(game).pending_board(*given)
    return {
        "game": kind,
        "notation": OldNotation,
        "presentation": OldPresentation,
        "training": OldTraining,
        "corrections": OldCorrections,
        "explainer": explainer,
    }
