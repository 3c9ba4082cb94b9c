"""What the wrappers for PettingZoo and Gymnasium share."""

from solver._errors import InputError
from solver._model.position import Position

RENDER_MODES = ["ansi"]
MISSING = 'the wrappers need the `env` extra; run pip install ".[env]"'


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InputError("render_mode", f"give 'ansi' or None, not {mode!r}")
    return mode


def board_text(position: Position) -> str:
    return "\n".join("".join(text for text, _ in line) for line in position.diagram())
