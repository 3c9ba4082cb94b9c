"""Identifies the engine, so that results of one are not taken for those of another."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path

import solver
from solver._core.search import mcts as compiled_mcts
from solver._engine import levels, margin, searchers
from solver._engine.networks import shipped_weights
from solver._games.registry import definition_of, game_names
from solver._games.tuning import DEFAULT_LEVELS
from solver._model.position import Position, unpacked

DIGEST_LENGTH = 16  # hexadecimal digits


@dataclass(frozen=True, slots=True)
class Fingerprint:
    version: str
    constants: str  # a hash of the searches' constants, the levels and the margins
    code: str  # a hash of the rules and the searches as installed, which differs between builds


def engine_fingerprint() -> Fingerprint:
    constants = {}
    for module in compiled_mcts, levels, margin, searchers:
        for name, value in vars(module).items():
            if name.isupper():
                with suppress(TypeError):  # a type variable or a pattern is no constant of a search
                    constants[f"{module.__name__}.{name}"] = json.dumps(value)
    constants["levels"] = json.dumps(DEFAULT_LEVELS)
    constants |= {game: json.dumps(definition_of(game).tuning) for game in game_names()}
    digest = hashlib.sha256(json.dumps(constants, sort_keys=True).encode()).hexdigest()
    code = code_digest("_core", "_games", "_engine")
    return Fingerprint(solver.__version__, digest[:DIGEST_LENGTH], code)


def network_digest(position: Position) -> str:
    """A hash of the shipped network that judges a position: its weights and its MCTS constants."""
    weights = shipped_weights(unpacked(position)[0])
    if weights is None:
        return ""
    digest = hashlib.sha256(json.dumps(asdict(weights.about)).encode())
    for layer in weights.layers.values():
        digest.update(layer.tobytes())
    return digest.hexdigest()[:DIGEST_LENGTH]


@cache
def code_digest(*packages: str) -> str:
    """A hash of the Python and compiled modules in some of solver's packages."""
    root, digest = Path(solver.__file__).parent, hashlib.sha256()
    for package in packages:
        for path in sorted((root / package).rglob("*")):
            if path.suffix in all_suffixes() and path.parent.name != "__pycache__":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:DIGEST_LENGTH]
