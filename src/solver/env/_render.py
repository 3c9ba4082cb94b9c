"""The wrappers' render modes: the terminal's board as text, or as an image."""

from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver._errors import InputError
from solver._games.svg import CELL_HEIGHT, CELL_WIDTH, COLOURS, COLUMNS, INK, MARGIN, PAPER
from solver._model.position import Position

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont, ImageFont

RENDER_MODES = ["ansi", "rgb_array"]
IMAGE_LINES = 24  # a board fits a terminal of this height, and a video needs frames of one size
FONT_PIXELS = 14

Frame: TypeAlias = str | NDArray[np.uint8]


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InputError("render_mode", f"give 'ansi', 'rgb_array' or None, not {mode!r}")
    return mode


def render(position: Position, mode: str | None) -> Frame | None:
    if mode == "rgb_array":
        return _board_image(position)
    return mode and "\n".join("".join(text for text, _ in line) for line in position.diagram())


def _board_image(position: Position) -> NDArray[np.uint8]:
    """Pillow's own font is proportional, so each letter is centred in its cell."""
    from PIL import Image, ImageDraw  # training seldom renders, so it need not wait for this

    size = COLUMNS * CELL_WIDTH + 2 * MARGIN, IMAGE_LINES * CELL_HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, PAPER)
    canvas = ImageDraw.Draw(image)
    for row, line in enumerate(position.diagram()):
        cells = [(letter, tint) for text, tint in line for letter in text]
        for column, (letter, tint) in enumerate(cells):
            if letter == " ":
                continue
            ink, background = COLOURS.get(tint, (INK, None))
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            if background:
                canvas.rectangle((x, y + 1, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 2), background)
            canvas.text((x + CELL_WIDTH / 2, y + CELL_HEIGHT / 2), letter, ink, _font(), "mm")
    return np.array(image)


@cache
def _font() -> "FreeTypeFont | ImageFont":
    from PIL.ImageFont import load_default

    return load_default(FONT_PIXELS)
