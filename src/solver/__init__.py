"""An engine for Splendor, Lions of Lydia and City of Glass.

__init__.pyi lists the public names. Each is imported on first use, so the command starts quickly.
"""

import lazy_loader

__version__ = "0.2.0"
_import_name, _, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [*_names, "GAMES", "__version__"]


def __getattr__(name: str) -> object:
    if name == "GAMES":
        from solver._games.registry import game_names

        return game_names()
    found = globals()[name] = _import_name(name)
    return found


def __dir__() -> list[str]:
    return list(__all__)
