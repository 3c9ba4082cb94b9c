"""A network's quantised weights, and their file format.

A network file is a zip archive of `about.json`, which holds the `Metadata`, and one NumPy array for
each layer. Files of earlier formats are migrated as they are read. Reading needs no NumPy, which is
slow to import and too large for the page that runs in a browser.
"""

import hashlib
import io
import json
import struct
import zipfile
import zlib
from ast import literal_eval
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache, lru_cache
from math import inf, isfinite, prod
from pathlib import Path
from tokenize import TokenError
from typing import Any, Self

from solver._core.eval.network import KERNELS, Network, Parameters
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
INT8, INT16, FLOAT32 = "|i1", "<i2", "<f4"  # as NumPy's files name them
STRUCT_CODES: dict[str, Any] = {INT8: "b", INT16: "h", FLOAT32: "f"}
LAYERS = {
    "rows": INT8,
    "gains": INT16,
    "offsets": INT16,
    "weights": INT8,
    "scales": FLOAT32,
    "biases": FLOAT32,
    "value": INT16,
    "policy": INT16,
}
NPY_START = struct.Struct("<8sH")  # a signature with the version, and the length of the header
NPY_SIGNATURE = b"\x93NUMPY\x01\x00"
Constants = Mapping[int, Mapping[str, float]]
Blocks = tuple[tuple[str, tuple[int, ...]], ...]
# What reading a damaged archive or array can raise.
READ_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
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
class Metadata:
    """What a network was trained on."""

    game: str
    layout: str  # a hash of the game's features
    components: str  # the id of the component set, or ANY_SET
    seats: tuple[int, ...]  # the seat counts that it was trained on
    games: int  # of self-play, including those of the networks that it was started from
    # For each seat count, the MCTS constants that override the defaults.
    constants: Constants = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game, seats: tuple[int, ...], games: int) -> Self:
        return cls(game.name, layout_hash(game), game.component_id, seats, games)


class Weights:
    """A network's layers, each given as any array. `name` is its file, for error messages."""

    def __init__(self, metadata: Metadata, layers: Mapping[str, Any], name: str) -> None:
        self.metadata, self.name = metadata, name
        self.layers = {key: memoryview(layers[key]) for key in LAYERS}
        self._parameters: Parameters | None = None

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
                fields["constants"] = _checked_constants(_migrated_constants(fields, version))
                metadata = Metadata(**fields)
                layers = {key: _read_layer(archive, key) for key in LAYERS}
        except InputError:
            raise
        except (*READ_ERRORS, AttributeError) as error:
            raise InputError(f"damaged, or not a network file ({error})", source=name) from None
        return cls(metadata, layers, name)

    def to_bytes(self, *, compressed: bool = True) -> bytes:
        import numpy as np

        method = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            # A ZipInfo has a fixed date, so equal weights give equal files.
            metadata = json.dumps({"format": FORMAT, **asdict(self.metadata)})
            archive.writestr(zipfile.ZipInfo("about.json"), metadata)
            for key, layer in self.layers.items():
                array = io.BytesIO()
                np.save(array, layer, allow_pickle=False)
                archive.writestr(zipfile.ZipInfo(f"{key}.npy"), array.getvalue(), method)
        return buffer.getvalue()

    def game_variant(self, game: Game) -> Game:
        """The variant of the game that gives the features that this network takes."""
        return training_for(game).for_any_set() if self.metadata.components == ANY_SET else game

    def mismatch(self, game: Game) -> str | None:
        """Why this network cannot play the game, or None if it can."""
        if self.metadata.game != game.name:
            return f"it is a network for {self.metadata.game}, not for {game.name}"
        game = self.game_variant(game)
        if self.metadata.components != game.component_id:
            return "it was trained on another component set"
        if self.metadata.layout not in _accepted_layouts(game):
            return f"its feature layout is {self.metadata.layout}, not {layout_hash(game)}"
        return None

    def evaluator(
        self, game: Game, rules: Rules | None = None, kernel: str = KERNELS[-1]
    ) -> Network:
        if cause := self.mismatch(game):
            raise InputError(cause, source=self.name)
        game = self.game_variant(game)
        search_constants = dict(self.metadata.constants.get(game.rules.seats, {}))
        try:
            if self._parameters is None:
                added = _accepted_layouts(game)[self.metadata.layout]
                self._parameters = Parameters(**self.layers, added_features=added)
            return Network(rules or game.rules, self._parameters, kernel, search_constants)
        except ValueError as error:
            raise InputError(f"damaged ({error})", source=self.name) from None


def layout_hash(game: Game) -> str:
    return _hash_blocks(game.rules.feature_blocks, game.rules.step_blocks)


def _accepted_layouts(game: Game) -> dict[str, int]:
    """Maps the hash of the current and each earlier layout to the number of features added since.

    Blocks are only ever appended, so every earlier layout is a prefix of the current one.
    """
    return _prefix_layouts(game.rules.feature_blocks, game.rules.step_blocks)


@cache
def _prefix_layouts(features: Blocks, steps: Blocks) -> dict[str, int]:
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


def _checked_constants(by_seats: Constants) -> Constants:
    for constants in by_seats.values():
        for name, value in constants.items():
            # The search raises priors to the power of 1 / temperature, so that is what is bounded.
            is_temperature = name == "root_policy_temperature"
            low, high = (1 / LARGEST_CONSTANT, inf) if is_temperature else (0, LARGEST_CONSTANT)
            if name not in CONSTANTS or not low <= value <= high:
                raise ValueError(f"search has no constant {name!r} that may be {value!r}")
    return by_seats


def _read_layer(archive: zipfile.ZipFile, key: str) -> memoryview:
    """Reads what numpy.save() wrote: a signature, a header that is a Python dict, and the data."""
    data = archive.read(f"{key}.npy")
    signature, length = NPY_START.unpack_from(data)
    if signature != NPY_SIGNATURE:
        raise ValueError(f"{key} is not a NumPy array")
    end = NPY_START.size + length
    header = literal_eval(data[NPY_START.size : end].decode())
    if header["descr"] != LAYERS[key] or header["fortran_order"]:
        raise ValueError(f"{key} holds the wrong kind of number")
    layer: memoryview = memoryview(data)[end:].cast(STRUCT_CODES[LAYERS[key]], header["shape"])
    if LAYERS[key] == FLOAT32 and not all(map(isfinite, layer)):
        raise ValueError(f"{key} holds the wrong kind of number")
    return layer


def load_weights(path: Path) -> Weights:
    try:
        status = path.stat()
        return _read_file(path, status.st_ino, status.st_mtime_ns, status.st_size)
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
    candidates = map(_load_shipped, _shipped_files(folder, game.rules.seats))
    for weights in candidates:
        if not weights.mismatch(game):
            return weights
    raise InputError("eval", f"the network for {game.title} is missing; install solver again")


@cache
def _shipped_files(folder: Path, seats: int) -> list[Path]:
    """A file's name lists its seat counts, as in splendor-3-4.npz."""
    paths = folder.glob("*.npz")
    for_seats = (path for path in paths if str(seats) in path.stem.split("-"))
    return sorted(for_seats, key=lambda path: ANY_SET in path.stem)


@cache
def _load_shipped(path: Path) -> Weights:
    return load_weights(path)


@lru_cache(maxsize=4)
def _read_file(path: Path, *version: int) -> Weights:
    """`version` identifies the file's contents, so that a replaced file is read again."""
    with path.open("rb") as file:
        return Weights.from_bytes(file.read(min(version[-1], MAX_BYTES)), str(path))
