"""What played a game: the engine, its networks and the machine."""

import platform
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from solver._arena.config import SIDES, MatchConfig, digest
from solver._arena.players import Player
from solver._defaults import all_cores
from solver._engine.fingerprint import Fingerprint, engine_fingerprint, shipped_network_file
from solver._errors import InputError
from solver._model.position import Position


@dataclass(frozen=True, slots=True)
class Network:
    name: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name} ({self.sha256[:8]})"


@dataclass(frozen=True, slots=True)
class Origin:
    """A field is None if the folder that held the game did not record it."""

    version: str | None = None
    machine: str | None = None
    networks: dict[str, Network | None] | None = None  # of "a" and "b"
    engine: Fingerprint | None = None


def origin_here(config: MatchConfig, position: Position) -> Origin:
    networks = (_network(player, position) for player in config.sides)
    by_side, engine = dict(zip(SIDES.lower(), networks, strict=True)), engine_fingerprint()
    return Origin(engine.version, machine_name(), by_side, engine)


def check_same_players(config: MatchConfig, origin: Origin, others: list[Origin]) -> None:
    """Refuses to rate a built-in player together with another of the same name."""
    advice = "use a new folder, and the same release on every worker"
    searches = any(player.searches for player in config.sides)
    for other in others:
        for side, then in (other.networks or {}).items():
            if (now := (origin.networks or {}).get(side)) != then:
                change = f"has played with the network {then}, and now has {now}"
                raise InputError(f"{side.upper()} {change}; {advice}")
        if not (searches and origin.engine and other.engine):
            continue
        if other.version != origin.version:
            change = f"solver {other.version}, and this is {origin.version}"
            raise InputError(f"earlier games were played by {change}; {advice}")
        if other.engine.constants != origin.engine.constants:
            change = "other search constants, levels or margins"
            raise InputError(f"earlier games were played with {change}; {advice}")


def mixed_engines_note(origins: list[Origin]) -> str | None:
    """For a change that need not alter the players, such as a build for another machine."""
    if len({(origin.version, origin.engine) for origin in origins}) < 2:
        return None
    return (
        "This match's games were played by more than one version or build of solver. "
        "If its players changed between them, use a new folder."
    )


def shipped_network(position: Position) -> Network | None:
    path = shipped_network_file(position)
    return Network(path.stem, digest(path)) if path else None


def _network(player: Player, position: Position) -> Network | None:
    if player.network:
        return Network(str(player.network), digest(player.network))
    shipped = player.evaluator in (None, "network") and player.kind != "level1"
    return shipped_network(position) if player.searches and shipped else None


@cache
def machine_name() -> str:
    """The processor and the system. The host name is left out, as people publish reports."""
    cores = all_cores()
    system = f"{platform.system()} {platform.machine()}"
    return f"{_processor()}, {cores} {'core' if cores == 1 else 'cores'}, {system}"


def _processor() -> str:
    with suppress(OSError):  # on Linux, `platform` names only the architecture
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or "unknown processor"
