"""Where the data folder keeps component sets, and the version of one that a position names.

sets/NAME.toml                    a set as it stands
sets/versions/NAME/GAME-ID.toml   each version that it has had; these are never deleted
sets/versions/files/              the same for sets that a saved game took from another file
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solver._defaults import data_folder
from solver._files import write_atomically

if TYPE_CHECKING:
    from solver._games.components import ComponentSet

FROM_FILES = "files"


def sets_folder() -> Path:
    return data_folder() / "sets"


def versions_folder(name: str) -> Path:
    return sets_folder() / "versions" / name


def version_path(name: str, game: str, set_id: str) -> Path:
    return versions_folder(name) / f"{game}-{set_id}.toml"


def kept_version(game: str, set_id: str) -> Path | None:
    """The file of a version. If several sets have had it, this is the one that was saved last."""
    if not re.fullmatch("[0-9a-f]{8}", set_id):
        return None
    paths = sets_folder().glob(f"versions/*/{game}-{set_id}.toml")
    return max(paths, key=lambda path: path.stat().st_mtime, default=None)


def write_version(name: str, version: "ComponentSet[Any]") -> None:
    path = version_path(name, version.game, version.id)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, version.text)


def keep_version(version: "ComponentSet[Any]") -> None:
    """Keeps a copy of a set that a saved game uses, since its file may be corrected later."""
    # A game can be saved elsewhere by someone who has no data folder. It then needs that file.
    with suppress(OSError):
        if version.text and not kept_version(version.game, version.id):
            write_version(FROM_FILES, version)
