"""A network's quantised weights, and their file format."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from math import inf, prod
from pathlib import Path
from tokenize import TokenError
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from solver._core.eval.network import KERNELS, Network
from solver._core.rules import Rules
from solver._core.search.mcts import CONSTANTS
from solver._errors import InputError
from solver._games.game import Game
from solver._games.registry import definition_of, training_for
from solver._games.training import ANY_SET

FORMAT = 3
# Format 1 stored no MCTS constants. Its release played with these, named as in format 2.
FORMAT_1_CONSTANTS = {
    "splendor": {
        2: {
            "explore": 0.32,
            "growth": 0.12,
            "first_play": 0.045,
            "widening": 0.45,
            "discount": 0.8,
            "trust": 0.65,
        }
    }
}
FORMAT_2_NAMES = {
    "explore": "cpuct",
    "growth": "cpuct_growth",
    "settled": "cpuct_taper",
    "first_play": "fpu_reduction",
    "widening": "widening_factor",
    "narrowing": "widening_reduction",
    "discount": "luck_discount",
    "trust": "root_policy_temperature",  # which is 1 / trust
    "softening": "policy_softening",
    "killer": "killer_prior",
    "secrecy": "secrecy_rounds",
}
LARGEST_CONSTANT = 8
MAX_BYTES = 256 << 20  # unpacked
HUGE_PAGE = 2 << 20
LAYERS = {
    "rows": np.int8,
    "gains": np.int16,
    "offsets": np.int16,
    "weights": np.int8,
    "scales": np.float32,
    "biases": np.float32,
    "value": np.int16,
    "policy": np.int16,
}
Constants = Mapping[int, Mapping[str, float]]
Blocks = tuple[tuple[str, tuple[int, ...]], ...]
# What reading a damaged archive or array can raise.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class About:
    game: str
    layout: str  # a hash of the game's features
    components: str
    seats: tuple[int, ...]  # the seat counts that it was trained on
    games: int  # of self-play, including those of the networks that it was started from
    # For each seat count, the MCTS constants that override the defaults.
    constants: Constants = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game, seats: tuple[int, ...], games: int) -> Self:
        return cls(game.name, layout_hash(game), game.component_id, seats, games)


class Weights:
    def __init__(self, about: About, layers: Mapping[str, NDArray[Any]], name: str) -> None:
        self.about, self.name = about, name
        self.layers = {key: layers[key] for key in LAYERS}
        unsigned = {**self.layers, "rows": layers["rows"].view(np.uint8) ^ 128}  # adds 128
        self.aligned = {key: _aligned(layer) for key, layer in unsigned.items()}
        self._extended: Weights | None = None

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Self:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ValueError("it is too large")
                fields = json.loads(archive.read("about.json"))
                if (version := fields.pop("format")) not in range(1, FORMAT + 1):
                    raise InputError(
                        f"its format is version {version!r}, and this release reads 1 to "
                        f"{FORMAT}; upgrade solver",
                        source=name,
                    )
                fields.update(seats=tuple(map(int, fields["seats"])), games=int(fields["games"]))
                fields["constants"] = _checked(_migrated_constants(fields, version))
                about = About(**fields)
                layers = {key: _read_layer(archive, key) for key in LAYERS}
        except InputError:
            raise
        except (*DAMAGE, AttributeError) as error:
            raise InputError(f"damaged, or not a network file ({error})", source=name) from None
        return cls(about, layers, name)

    def to_bytes(self, *, compressed: bool = True) -> bytes:
        method = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            # A ZipInfo has a fixed date, so equal weights give equal files.
            about = json.dumps({"format": FORMAT, **asdict(self.about)})
            archive.writestr(zipfile.ZipInfo("about.json"), about)
            for key, layer in self.layers.items():
                array = io.BytesIO()
                np.save(array, layer, allow_pickle=False)
                archive.writestr(zipfile.ZipInfo(f"{key}.npy"), array.getvalue(), method)
        return buffer.getvalue()

    def view(self, game: Game) -> Game:
        """The game with the features that this network takes."""
        return training_for(game).for_any_set() if self.about.components == ANY_SET else game

    def misfit(self, game: Game) -> str | None:
        """Why it cannot play this game, if it cannot."""
        if self.about.game != game.name:
            return f"it is a network for {self.about.game}, not for {game.name}"
        game = self.view(game)
        if self.about.components != game.component_id:
            return "it was trained on another component set"
        if self.about.layout not in _layouts(game.rules.feature_blocks, game.rules.step_blocks):
            return f"its feature layout is {self.about.layout}, not {layout_hash(game)}"
        return None

    def evaluator(
        self, game: Game, rules: Rules | None = None, kernel: str = KERNELS[-1]
    ) -> Network:
        game = self.view(game)
        layers = self.fitted(game).aligned
        search_constants = dict(self.about.constants.get(game.rules.seats, {}))
        try:
            return Network(
                rules or game.rules, **layers, kernel=kernel, search_constants=search_constants
            )
        except ValueError as error:
            raise InputError(f"damaged ({error})", source=self.name) from None

    def fitted(self, game: Game) -> "Weights":
        """These weights, padded with zero rows for features added to the game since training."""
        if cause := self.misfit(game):
            raise InputError(cause, source=self.name)
        game = self.view(game)
        if self.about.layout == layout_hash(game):
            return self
        if self._extended is None:
            added = _layouts(game.rules.feature_blocks, game.rules.step_blocks)[self.about.layout]
            rows = self.layers["rows"]
            rows = np.concatenate([rows, np.zeros((added, *rows.shape[1:]), rows.dtype)])
            about = replace(self.about, layout=layout_hash(game))
            self._extended = Weights(about, {**self.layers, "rows": rows}, self.name)
        return self._extended


def layout_hash(game: Game) -> str:
    return _hash_blocks(game.rules.feature_blocks, game.rules.step_blocks)


@cache
def _layouts(features: Blocks, steps: Blocks) -> dict[str, int]:
    """Maps the hash of each earlier layout to the number of features added since.

    Blocks are only ever appended, so every earlier layout is a prefix of the current one.
    """
    return {
        _hash_blocks(features[:kept], steps): sum(prod(shape) for _, shape in features[kept:])
        for kept in range(1, len(features) + 1)
    }


@cache
def _hash_blocks(*blocks: object) -> str:
    return hashlib.sha256(json.dumps(blocks).encode()).hexdigest()[:12]


def _migrated_constants(fields: dict[str, Any], version: int) -> Constants:
    """The constants of a file of any format, under their current names."""
    stored = FORMAT_1_CONSTANTS.get(fields["game"], {}) if version == 1 else fields["constants"]
    migrated: dict[int, dict[str, float]] = {
        int(seats): dict(constants.items()) for seats, constants in stored.items()
    }
    if version >= 3:
        return migrated
    for constants in migrated.values():
        if (exponent := constants.get("trust")) is not None:
            constants["trust"] = 1 / exponent if exponent else inf
    return {
        seats: {FORMAT_2_NAMES.get(name, name): value for name, value in constants.items()}
        for seats, constants in migrated.items()
    }


def _checked(by_seats: Constants) -> Constants:
    for constants in by_seats.values():
        for name, value in constants.items():
            # The search raises priors to the power of 1 / temperature, so that is what is bounded.
            is_temperature = name == "root_policy_temperature"
            low, high = (1 / LARGEST_CONSTANT, inf) if is_temperature else (0, LARGEST_CONSTANT)
            if name not in CONSTANTS or not low <= value <= high:
                raise ValueError(f"search has no constant {name!r} that may be {value!r}")
    return by_seats


def _read_layer(archive: zipfile.ZipFile, key: str) -> NDArray[Any]:
    layer: NDArray[Any] = np.load(io.BytesIO(archive.read(f"{key}.npy")), allow_pickle=False)
    if layer.dtype != LAYERS[key] or (layer.dtype.kind == "f" and not np.isfinite(layer).all()):
        raise ValueError(f"{key} holds the wrong kind of number")
    return layer


def _aligned(layer: NDArray[Any]) -> NDArray[Any]:
    """A copy aligned to a cache line, or if it is large, to a huge page, which NumPy requests."""
    page = HUGE_PAGE if layer.nbytes > HUGE_PAGE // 4 else 64
    block = np.empty(layer.nbytes + 2 * page, np.uint8)
    start = -block.ctypes.data % page
    copy = block[start : start + layer.nbytes].view(layer.dtype).reshape(layer.shape)
    copy[...] = layer
    return copy


def load_weights(path: Path) -> Weights:
    try:
        status = path.stat()
        return _read(path, status.st_ino, status.st_mtime_ns, status.st_size)
    except FileNotFoundError:
        raise InputError(
            "eval", f"{path} is not network, heuristic, rollout, or a file that exists"
        ) from None
    except OSError as error:
        raise InputError(str(error.strerror), source=path) from None


def shipped_weights(game: Game) -> Weights | None:
    """None if the game ships no network. One for this component set comes before one for any."""
    if (folder := definition_of(game.name).networks) is None:
        return None
    candidates = map(_shipped, _files(folder, game.rules.seats))
    for weights in candidates:
        if not weights.misfit(game):
            return weights
    raise InputError("eval", f"the network for {game.title} is missing; install solver again")


@cache
def _files(folder: Path, seats: int) -> list[Path]:
    paths = folder.glob("*.npz")
    fitting = (path for path in paths if str(seats) in path.stem.split("-"))
    return sorted(fitting, key=lambda path: ANY_SET in path.stem)


@cache
def _shipped(path: Path) -> Weights:
    return load_weights(path)


@lru_cache(maxsize=4)
def _read(path: Path, *version: int) -> Weights:
    """`version` identifies the file's contents, so that a replaced file is read again."""
    with path.open("rb") as file:
        return Weights.from_bytes(file.read(min(version[-1], MAX_BYTES)), str(path))
