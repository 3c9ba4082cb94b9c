"""Identifies the engine, so that cached reviews and match folders of another build are noticed."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path

import solver
from solver._core.search import mcts as compiled_mcts
from solver._engine import levels, searchers
from solver._engine.networks import shipped_weights
from solver._games.registry import definition_of, game_names
from solver._games.tuning import DEFAULT_LEVELS
from solver._model.position import Position, unpack_position

DIGEST_LENGTH = 16  # hexadecimal digits


@dataclass(frozen=True, slots=True)
class Fingerprint:
    version: str
    constants: str  # a hash of the searches' constants, the levels and the margins
    code: str  # a hash of the rules and the searches as installed, which differs between builds


def engine_fingerprint() -> Fingerprint:
    constants = {}
    for module in compiled_mcts, levels, searchers:
        for name, value in vars(module).items():
            if name.isupper():
                with suppress(TypeError):  # what JSON cannot hold, such as a class, is not tuned
                    constants[f"{module.__name__}.{name}"] = json.dumps(value)
    constants["levels"] = json.dumps(DEFAULT_LEVELS)
    constants |= {game: json.dumps(definition_of(game).tuning) for game in game_names()}
    digest = hashlib.sha256(json.dumps(constants, sort_keys=True).encode()).hexdigest()
    code = code_digest("_core", "_games", "_engine")
    return Fingerprint(solver.__version__, digest[:DIGEST_LENGTH], code)


def evaluator_digest(position: Position) -> str:
    """A hash of a position's component set, and its shipped network with the MCTS constants."""
    game = unpack_position(position)[0]
    digest = hashlib.sha256(game.component_id.encode())
    if weights := shipped_weights(game):
        digest.update(json.dumps(asdict(weights.metadata)).encode())
        for layer in weights.layers.values():
            digest.update(layer.tobytes())
    return digest.hexdigest()[:DIGEST_LENGTH]


def shipped_network_file(position: Position) -> Path | None:
    weights = shipped_weights(unpack_position(position)[0])
    return Path(weights.name) if weights else None


@cache
def code_digest(*packages: str) -> str:
    """A hash of the Python and compiled modules in some of solver's packages."""
    root, digest = Path(solver.__file__).parent, hashlib.sha256()
    for package in packages:
        for path in sorted((root / package).rglob("*")):
            if path.suffix in all_suffixes() and path.parent.name != "__pycache__":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:DIGEST_LENGTH]
