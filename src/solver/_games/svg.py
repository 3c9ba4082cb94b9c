"""Draws a terminal diagram, or a chart of win chances, as SVG for notebooks.

The image brings its own background and has no ids or style sheet, so a page can hold several.
"""

from collections.abc import Sequence
from textwrap import wrap
from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len

from solver._games.presentation import Line, Tint

COLUMNS = 80
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 21, 14  # pixels
CHART_ROWS, CHART_INDENT = 9, 5  # in cells
SEAT_TINTS: tuple[Tint, ...] = "blue", "red", "green", "purple", "black", "yellow"
INK, PAPER, GRID = "#222", "#f2ede1", "#cfc8b8"
# The text's colour, and its background if it has one.
COLOURS: dict[Tint, tuple[str, str | None]] = {
    "dim": ("#625c50", None),
    "good": ("#187a43", None),
    "marked": ("#fff", "#d1138c"),
    "white": (INK, "#fff"),
    "blue": ("#fff", "#1f62c4"),
    "green": ("#fff", "#187a43"),
    "red": ("#fff", "#c22f2f"),
    "black": ("#fff", "#2b2b30"),
    "yellow": (INK, "#f4c63d"),
    "purple": ("#fff", "#7545b0"),
    "cyan": (INK, "#7fdbe6"),
}


def diagram_svg(diagram: Sequence[Line], caption: Sequence[str] = ()) -> str:
    """The caption's lines stand below the diagram."""
    return tostring(_drawing(diagram, caption), encoding="unicode")


def chart_svg(
    title: str, names: Sequence[str], win: Sequence[Sequence[float]], caption: Sequence[str]
) -> str:
    """Each seat's win chance as a curve. `win` has a row for each moment of the game."""
    labels = {0: "100%", CHART_ROWS // 2: " 50%", CHART_ROWS - 1: "  0%"}
    heading: list[Line] = [[(part, "bold")] for part in wrap(title, COLUMNS)]
    axis: list[Line] = [[(labels.get(row, ""), "dim")] for row in range(CHART_ROWS)]
    legend: list[Line] = [
        [(f"p{seat}", tint), (f" {name}", "")]
        for seat, (name, tint) in enumerate(zip(names, SEAT_TINTS, strict=False), 1)
    ]
    svg = _drawing([*heading, *axis, *legend], caption)
    left, top = MARGIN + CHART_INDENT * CELL_WIDTH, MARGIN + (len(heading) + 0.5) * CELL_HEIGHT
    width, height = (COLUMNS - CHART_INDENT) * CELL_WIDTH, (CHART_ROWS - 1) * CELL_HEIGHT

    def add_curve(shares: Sequence[float], colour: str | None, thickness: int) -> None:
        step = width / max(len(shares) - 1, 1)
        points = [
            f"{left + index * step:.1f},{top + (1 - share) * height:.1f}"
            for index, share in enumerate(shares)
        ]
        curve = SubElement(svg, "polyline", points=" ".join(points), fill="none")
        curve.set("style", f"stroke:{colour};stroke-width:{thickness}")

    for level in 0, 0.5, 1:
        add_curve([level, level], GRID, 1)
    for shares, tint in zip(zip(*win, strict=True), SEAT_TINTS, strict=False):
        add_curve(shares, COLOURS[tint][1], 2)
    return tostring(svg, encoding="unicode")


def _drawing(diagram: Sequence[Line], caption: Sequence[str]) -> Element:
    lines: list[Line] = [*diagram, []] if caption else [*diagram]
    lines += [[(part, "")] for text in caption for part in wrap(text, COLUMNS)]
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, len(lines) * CELL_HEIGHT + 2 * MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", width=str(width))
    svg.set("viewBox", f"0 0 {width} {height}")
    svg.set("style", "max-width:100%;font:15px monospace")
    SubElement(svg, "rect", width="100%", height="100%", rx="7", fill=PAPER)
    for row, line in enumerate(lines):
        column = 0
        for text, tint in line:
            shown = "".join(letter if letter.isprintable() else " " for letter in text)
            if words := shown.strip():
                _add_words(svg, words, tint, column + shown.index(words), row)
            column += cell_len(shown)
    return svg


def _add_words(svg: Element, words: str, tint: Tint, column: int, row: int) -> None:
    """The width is stated, so that columns line up in whichever font the viewer has."""
    ink, background = COLOURS.get(tint, (INK, None))
    x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    width = cell_len(words) * CELL_WIDTH
    if background:
        box = {"x": x - 1, "y": y + 1, "width": width + 2, "height": CELL_HEIGHT - 2, "rx": 4}
        SubElement(svg, "rect", {key: str(size) for key, size in box.items()}, fill=background)
    text = SubElement(svg, "text", x=str(x), y=str(y + 15), fill=ink, textLength=str(width))
    text.set("style", "white-space:pre" + ";font-weight:bold" * (tint in ("bold", "good")))
    if tint == "marked":
        text.set("class", tint)
    text.text = words
