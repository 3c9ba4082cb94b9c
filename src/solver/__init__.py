"""An engine for Splendor, Lions of Lydia and City of Glass."""

from importlib import import_module
from typing import TYPE_CHECKING

from solver._errors import IllegalMoveError, InputError, NotationError
from solver._games import GAMES

__version__ = "0.2.0"
__all__ = [
    "GAMES",
    "Analysis",
    "Average",
    "Comparison",
    "Engine",
    "Estimate",
    "Fact",
    "FoundGame",
    "FoundGames",
    "GameInfo",
    "GameLine",
    "GameStore",
    "Grade",
    "IllegalMoveError",
    "InputError",
    "Ledger",
    "MatchResult",
    "Move",
    "Node",
    "NotationError",
    "Option",
    "Outcome",
    "Outlook",
    "PendingMove",
    "Plan",
    "Position",
    "Prize",
    "Prospect",
    "Puzzle",
    "PuzzleSchedule",
    "Puzzles",
    "RankedMove",
    "Record",
    "Review",
    "Reviews",
    "Rollout",
    "Rulebook",
    "SavedGame",
    "ScoreSheet",
    "Sentence",
    "Session",
    "Span",
    "Summary",
    "Threat",
    "Training",
    "Trial",
    "Turn",
    "Unplayed",
    "__version__",
    "analyse",
    "answer_requests",
    "bench",
    "compare",
    "find_games",
    "game_info",
    "grade",
    "load",
    "load_review",
    "loads",
    "match",
    "new",
    "outlook",
    "parse",
    "perft",
    "puzzles",
    "review",
    "review_many",
    "score_sheet",
    "train",
]

# Each name is imported on first use, so that the command starts quickly.
_HOMES = {
    "_arena.match": ["match"],
    "_arena.protocol": ["answer_requests"],
    "_arena.results": ["MatchResult", "Outcome"],
    "_coach.averages": ["Average"],
    "_coach.compare": ["Comparison", "compare"],
    "_coach.grade": ["grade"],
    "_coach.many": ["Reviews", "review_many"],
    "_coach.outlook": ["Outlook", "outlook"],
    "_coach.plans": ["Plan", "Prospect"],
    "_coach.puzzles": ["Puzzle", "Puzzles", "puzzles"],
    "_coach.reasons": ["Fact"],
    "_coach.report": ["Grade", "Ledger", "Review", "Turn"],
    "_coach.review": ["review"],
    "_coach.rollouts": ["Rollout"],
    "_coach.saved": ["load_review"],
    "_coach.schedule": ["PuzzleSchedule"],
    "_coach.scores": ["ScoreSheet", "score_sheet"],
    "_coach.sentences": ["Sentence", "Span"],
    "_coach.sources": ["FoundGame", "FoundGames", "find_games"],
    "_coach.summary": ["GameLine", "Summary"],
    "_coach.threats": ["Threat"],
    "_engine.bench": ["bench"],
    "_engine.engine": ["Engine", "analyse"],
    "_engine.perft": ["perft"],
    "_games.explainer": ["Prize"],
    "_engine.report": ["Analysis", "RankedMove"],
    "_formats.loading": ["load", "loads", "parse"],
    "_games.rulebook": ["Option", "Rulebook"],
    "_model.about": ["GameInfo", "game_info"],
    "_model.nodes": ["Node", "Unplayed"],
    "_model.pending": ["PendingMove"],
    "_model.position": ["Move", "Position", "new"],
    "_model.record": ["Record"],
    "_session.session": ["Session"],
    "_session.store": ["GameStore", "SavedGame"],
    "_stats": ["Estimate"],
    "_train.progress": ["Training", "Trial"],
    "_train.train": ["train"],
}
_MODULES = ("defaults", "dialogue", "env", "text", *GAMES)

if TYPE_CHECKING:
    from solver._arena.match import match
    from solver._arena.protocol import answer_requests
    from solver._arena.results import MatchResult, Outcome
    from solver._coach.averages import Average
    from solver._coach.compare import Comparison, compare
    from solver._coach.grade import grade
    from solver._coach.many import Reviews, review_many
    from solver._coach.outlook import Outlook, outlook
    from solver._coach.plans import Plan, Prospect
    from solver._coach.puzzles import Puzzle, Puzzles, puzzles
    from solver._coach.reasons import Fact
    from solver._coach.report import Grade, Ledger, Review, Turn
    from solver._coach.review import review
    from solver._coach.rollouts import Rollout
    from solver._coach.saved import load_review
    from solver._coach.schedule import PuzzleSchedule
    from solver._coach.scores import ScoreSheet, score_sheet
    from solver._coach.sentences import Sentence, Span
    from solver._coach.sources import FoundGame, FoundGames, find_games
    from solver._coach.summary import GameLine, Summary
    from solver._coach.threats import Threat
    from solver._engine.bench import bench
    from solver._engine.engine import Engine, analyse
    from solver._engine.perft import perft
    from solver._engine.report import Analysis, RankedMove
    from solver._formats.loading import load, loads, parse
    from solver._games.explainer import Prize
    from solver._games.rulebook import Option, Rulebook
    from solver._model.about import GameInfo, game_info
    from solver._model.nodes import Node, Unplayed
    from solver._model.pending import PendingMove
    from solver._model.position import Move, Position, new
    from solver._model.record import Record
    from solver._session.session import Session
    from solver._session.store import GameStore, SavedGame
    from solver._stats import Estimate
    from solver._train.progress import Training, Trial
    from solver._train.train import train
else:

    def __getattr__(name):
        if name in _MODULES:
            return import_module(f"solver.{name}")
        for home, names in _HOMES.items():
            if name in names:
                found = globals()[name] = getattr(import_module(f"solver.{home}"), name)
                return found
        raise AttributeError(f"module 'solver' has no attribute {name!r}")

    def __dir__():
        return list(__all__)
