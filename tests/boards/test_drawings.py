from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from boards.playouts import every_seat_count, sample
from splendor.tables import position as table

import solver
from solver._games.drawing import WIDTH, draw

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '</text><script>alert("&")</script>'


def words(element):
    return [text.text for text in element.iter(f"{SVG}text") if text.text]


def marked(position, move):
    svg = fromstring(draw(position.game, position.board, position.parse_move(move).parts))
    return [words(group) for group in svg.iterfind(".//*[@class='marked']")]


@every_seat_count()
def test_a_drawing_stands_alone_and_keeps_its_width(game, players):
    for position, move, _ in sample(game, players):
        svg = fromstring(draw(game, position.board, move.parts, ["x" * 100]))
        assert {each.tag.removeprefix(SVG) for each in svg.iter()} == {"svg", "g", "rect", "text"}
        assert not any({"id", "href"} & set(each.attrib) for each in svg.iter())
        assert float(svg.get("width")) < 1.05 * WIDTH
        assert words(svg)[-1] == "x" * 100


def test_a_move_is_marked_and_nothing_else():
    assert "marked" not in table()._repr_svg_()
    assert marked(table(), "take wug") == [["4w"], ["4u"], ["4g"]]
    assert marked(table(), "reserve L2") == [["L2", "26 left"], ["5y"]]
    assert marked(table(p1="3k/-/0/-"), "buy 3k") == [["blue", "3k"], ["3k"]]
    assert [each[0] for each in marked(solver.new("lydia", seed=1), "place b")] == ["blue gate"]
    assert [each[0] for each in marked(solver.new("glass", seed=1), "bid 4")] == ["#4"]


def test_a_hidden_card_is_drawn_as_the_position_has_it():
    position = table(p1="-/-/0/h6g")
    assert "6g" in words(fromstring(position._repr_svg_()))
    rivals = words(fromstring(position.view(2)._repr_svg_()))
    assert "6g" not in rivals and "unseen L2" in rivals


@pytest.mark.parametrize("name", [MARKUP, "翡翠"])
def test_names_and_captions_stay_text(name):
    board = solver.new("glass", seed=1).board
    board = replace(board, task=name)
    found = words(fromstring(draw("glass", board, caption=[name, "a\0b"])))
    assert name in found[0] and found[-2:] == [name, "a b"]


def test_a_long_caption_is_wrapped():
    assert words(fromstring(draw("splendor", table().board, caption=["word " * 30])))[-2:] == [
        " ".join(["word"] * count) for count in (21, 9)
    ]
