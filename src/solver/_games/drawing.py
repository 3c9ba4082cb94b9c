"""Boards as SVG: the shapes that each game's drawing is put together from.

A drawing brings its own background and has no ids or style sheet, so any page can hold several.
"""

from collections.abc import Iterable, Sequence
from importlib import import_module
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, tostring

if TYPE_CHECKING:
    from solver._games.boards import Board, Parts

WIDTH = 760  # inside the margin
INK, FAINT, PAPER, _TABLE, _EDGE, _MARK = "#222", "#625c50", "#fff", "#f2ede1", "#b5ad9b", "#d1138c"
# For each colour: its fill, the ink that reads on that, and a pale wash.
COLOURS = {
    "white": ("#fff", INK, "#fbfbf8"),
    "blue": ("#1f62c4", PAPER, "#dbe8fb"),
    "green": ("#187a43", PAPER, "#d9f0e0"),
    "red": ("#c22f2f", PAPER, "#fadedb"),
    "black": ("#2b2b30", PAPER, "#d9d9de"),
    "yellow": ("#f4c63d", INK, "#fcf1c9"),
    "purple": ("#7545b0", PAPER, "#e9dff6"),
    "cyan": ("#7fdbe6", INK, "#dcf5f8"),
    "": ("#d8d2c4", INK, "#e8e2d3"),
}


class Shape(NamedTuple):
    width: float
    height: float
    element: Element


def draw(
    game: str, board: "Board", mark: "Parts | None" = None, caption: Sequence[str] = ()
) -> str:
    """`mark` is a move to point out, and the caption's lines stand below the board."""
    title, *shapes = import_module(f"solver._games.{game}.drawing").layout(board, mark)
    lines = [text(part, 12, mono=True) for line in caption for part in wrap(line, 105) or [""]]
    below = [column(*lines, gap=1)] if lines else []
    whole = column(paragraph(title, WIDTH, 15, bold=True), *shapes, *below, gap=10)
    width, height, table = box(whole, _TABLE, WIDTH + 28, pad=14)
    svg = _element("svg", xmlns="http://www.w3.org/2000/svg", role="img", aria_label=title)
    svg.attrib |= {"viewBox": f"-1 -1 {width + 2:.0f} {height + 2:.0f}", "width": f"{width:.0f}"}
    svg.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "style": "max-width:100%"}
    svg.append(table)
    return tostring(svg, encoding="unicode")


def text(
    words: object, size: int = 12, ink: str = INK, bold: bool = False, mono: bool = False
) -> Shape:
    element = _element("text", y=size, font_size=size, fill=ink)
    element.text = "".join(letter if letter.isprintable() else " " for letter in str(words))
    if bold:
        element.set("font-weight", "bold")
    if mono:
        element.attrib |= {"font-family": "monospace", "style": "white-space:pre"}
    ems = 0.6 * len(element.text) if mono else _ems(element.text) * (1.07 if bold else 1)
    return Shape(ems * size, 1.3 * size, element)


def label(words: str) -> Shape:
    return text(words, 11, FAINT)


def paragraph(words: str, width: float, size: int = 11, bold: bool = False) -> Shape:
    lines = wrap(words, int(width / size / 0.54))
    return column(*(text(line, size, bold=bold) for line in lines), gap=0)


def chip(words: object, colour: str, pale: bool = False, marked: bool = False) -> Shape:
    """A piece or a count of them. Its words must say what its colour does."""
    fill, ink, wash = COLOURS[colour]
    width, _, face = text(words, 12, FAINT if pale else ink, bold=not pale)
    width = max(width + 10, 22)
    face.attrib |= {"x": f"{width / 2:.1f}", "y": "15.3", "text-anchor": "middle"}
    return _framed(Shape(width, 22, face), wash if pale else fill, 11, marked)


def box(
    inside: Shape,
    fill: str = PAPER,
    width: float = 0,
    height: float = 0,
    pad: float = 7,
    marked: bool = False,
) -> Shape:
    """At least that large, and larger if the inside needs it."""
    width, height = max(width, inside.width + 2 * pad), max(height, inside.height + 2 * pad)
    return _framed(Shape(width, height, _group([(pad, pad, inside)])), fill, 7, marked)


def row(*shapes: Shape, gap: float = 4, width: float = 0, top: bool = False) -> Shape:
    """Side by side. With a width, the last stands at its right end."""
    height = max((shape.height for shape in shapes), default=0)
    x, placed = -gap, []
    for shape in shapes:
        x = max(x + gap, width - shape.width if shape is shapes[-1] else 0)
        placed.append((x, 0 if top else (height - shape.height) / 2, shape))
        x += shape.width
    return Shape(max(x, 0), height, _group(placed))


def column(*shapes: Shape, gap: float = 4) -> Shape:
    y, placed = -gap, []
    for shape in shapes:
        placed.append((0, y + gap, shape))
        y += gap + shape.height
    return Shape(max((shape.width for shape in shapes), default=0), max(y, 0), _group(placed))


def flow(shapes: Iterable[Shape], width: float = WIDTH, gap: float = 4, top: bool = False) -> Shape:
    """In as many rows as it takes."""
    rows: list[list[Shape]] = [[]]
    for shape in shapes:
        if rows[-1] and sum(each.width + gap for each in rows[-1]) + shape.width > width:
            rows.append([])
        rows[-1].append(shape)
    return column(*(row(*each, gap=gap, top=top) for each in rows), gap=gap)


def player_panel(board: "Board", seat: int, score: str, width: float, *rows: Shape) -> Shape:
    moving = board.winners is None and seat == board.mover
    state = ", to move" if moving else ", winner" if seat in (board.winners or ()) else ""
    names = text(f"p{seat}{state}", 14, bold=True), text(score, 14, bold=True)
    inside = column(row(*names, width=width - 14), *rows, gap=6)
    return box(inside, PAPER if state else COLOURS[""][2], width)


def _ems(words: str) -> float:
    """A guess, since the font is the viewer's."""
    return sum(
        1 if east_asian_width(c) in "WF" else 0.3 if c in " ,.:;()/fijlt" else
        0.85 if c in "mwMW" else 0.7 if c.isupper() or not c.isascii() else 0.55
        for c in words
    )  # fmt: skip


def _framed(shape: Shape, fill: str, radius: int, marked: bool) -> Shape:
    frame = _element("rect", width=shape.width, height=shape.height, rx=radius, fill=fill)
    frame.attrib |= {"stroke": _MARK, "stroke-width": "4"} if marked else {"stroke": _EDGE}
    group = Element("g", {"class": "marked"} if marked else {})
    group.extend([frame, shape.element])
    return shape._replace(element=group)


def _group(placed: Iterable[tuple[float, float, Shape]]) -> Element:
    group = Element("g")
    for x, y, shape in placed:
        if x or y:
            shape.element.set("transform", f"translate({x:.0f} {y:.0f})")
        group.append(shape.element)
    return group


def _element(tag: str, **attributes: str | float) -> Element:
    return Element(
        tag,
        {
            k.replace("_", "-"): v if isinstance(v, str) else f"{v:.0f}"
            for k, v in attributes.items()
        },
    )
