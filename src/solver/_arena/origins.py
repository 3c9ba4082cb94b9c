"""What played a game: the version, the networks and the machine."""

import platform
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import solver
from solver._arena.config import SIDES, MatchConfig, digest
from solver._arena.players import Player
from solver._engine.networks.store import shipped_weights
from solver._errors import InputError
from solver._model.position import Position, unpacked
from solver.defaults import all_cores


@dataclass(frozen=True, slots=True)
class Network:
    name: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name} ({self.sha256[:8]})"


@dataclass(frozen=True, slots=True)
class Origin:
    """All None for the games of the first release, which kept no note of it."""

    version: str | None = None
    machine: str | None = None
    networks: dict[str, Network | None] | None = None  # of "a" and "b"


def origin_here(config: MatchConfig, position: Position) -> Origin:
    networks = (_network(player, position) for player in config.sides)
    return Origin(solver.__version__, _machine(), dict(zip(SIDES.lower(), networks, strict=True)))


def check_same_networks(origin: Origin, others: list[Origin]) -> None:
    """With another network, a built-in player is another player under the same name."""
    for other in others:
        for side, then in (other.networks or {}).items():
            if (now := (origin.networks or {}).get(side)) != then:
                raise InputError(
                    f"{side.upper()} has played with the network {then}, and now has {now}; "
                    "use a new folder, and the same release on every worker"
                )


def shipped_network(position: Position) -> Network:
    path = Path(shipped_weights(unpacked(position)[0]).name)
    return Network(path.stem, digest(path))


def _network(player: Player, position: Position) -> Network | None:
    if player.network:
        return Network(str(player.network), digest(player.network))
    shipped = player.settings.evaluator in (None, "network") and player.kind != "level1"
    return shipped_network(position) if player.searches and shipped else None


@cache
def _machine() -> str:
    """Without its host name, as people publish these reports."""
    cores = all_cores()
    system = f"{platform.system()} {platform.machine()}"
    return f"{_processor()}, {cores} {'core' if cores == 1 else 'cores'}, {system}"


def _processor() -> str:
    with suppress(OSError):  # on Linux, `platform` names only the architecture
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or "unknown processor"
