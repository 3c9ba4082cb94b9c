"""A notebook's drawing of a position is its terminal diagram, as SVG."""

from xml.etree.ElementTree import fromstring

import pytest
from boards.playouts import every_seat_count, sample
from splendor.tables import position as table

import solver
from solver._games.svg import diagram_svg

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '</text><script>alert("&")</script>'


def words(svg):
    return [text.text for text in fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.slow
@every_seat_count()
def test_a_drawing_stands_alone_and_holds_the_whole_diagram(game, players):
    for position, _, _ in sample(game, players):
        svg = position._repr_svg_()
        elements = list(fromstring(svg).iter())
        assert {each.tag.removeprefix(SVG) for each in elements} == {"svg", "rect", "text"}
        assert not any({"id", "href"} & set(each.attrib) for each in elements)
        diagram = "".join(text for line in position.diagram() for text, _ in line)
        assert "".join("".join(words(svg)).split()) == "".join(diagram.split())


def test_a_hidden_card_is_drawn_as_the_position_has_it():
    position = table(p1="-/-/0/h6g")
    assert "6g" in "".join(words(position._repr_svg_()))
    assert "6g" not in "".join(words(position.view(2)._repr_svg_()))


@pytest.mark.parametrize("name", [MARKUP, "翡翠"])
def test_names_and_captions_stay_text(name):
    assert words(diagram_svg([[(name, "red")]], [name, "a\0b"])) == [name, name, "a b"]


def test_a_long_caption_is_wrapped():
    assert words(diagram_svg([], ["word " * 20])) == [" ".join(["word"] * n) for n in (16, 4)]


def short_game():
    record = solver.Record(solver.new(seed=1), {"p1": MARKUP, "p2": "Bea"})
    for move in "take wug", "take rr", "take wuk":
        record.play(move)
    return record


def test_a_record_draws_its_last_position_with_its_tags_and_moves():
    record = short_game()
    drawn, board = words(record._repr_svg_()), words(record.position._repr_svg_())
    assert drawn[: len(board)] == board
    assert {f"p1: {MARKUP}", "3. take wuk"} <= set(drawn)


def test_a_review_draws_a_curve_for_each_seat():
    review = solver.review(short_game(), nodes=50)
    svg = review._repr_svg_()
    curves = [each.get("points").split() for each in fromstring(svg).iter(f"{SVG}polyline")]
    assert [len(curve) for curve in curves[-2:]] == [len(review.win_chances)] * 2
    assert {MARKUP, "Bea"} <= set(words(svg))


def test_a_comparison_draws_the_board_and_both_moves():
    comparison = solver.compare(solver.new(seed=1), ["take wug", "take rr"], nodes=100, seed=1)
    assert set(map(str, comparison.moves)) <= set(words(comparison._repr_svg_()))
