"""What the page is told of a board, of the rules, and of custom sets."""

from itertools import combinations

import pytest
from boards.playouts import SAMPLES, every_seat_count, openings, sample
from glass.tables import table as glass_table
from lydia.tables import table as lydia_table

import solver
from solver import InputError, Record
from solver._web.positions import PositionRoutes
from solver._web.views import view_of, view_of_draw
from web.bare import jargon
from web.client import Refused
from web.games import splendor

SETS = [SAMPLES / "lydia-set-1.toml", SAMPLES / "glass-set-1.toml"]


def paragraphs(position):
    book = position.rulebook
    return [text for part in book.sections for text in part.paragraphs] + [
        option.words for option in book.options
    ]


@every_seat_count()
def test_the_rules_have_no_notation_and_name_the_options_in_force(game, players):
    for position in openings(game, players):
        assert jargon(paragraphs(position)) == []
        assert {option.name for option in position.rulebook.options} == set(position.board.rules)


def test_the_rules_are_those_of_this_game():
    usual = " ".join(paragraphs(solver.new(seed=1)))
    assert "The race is to 15 points" in usual and "4 gems of each colour" in usual
    book = solver.new(players=4, seed=1, rules="target=21,fewer").rulebook
    long = " ".join(text for part in book.sections for text in part.paragraphs)
    assert "21 points" in long and "15" not in long and "7 gems of each colour" in long
    assert "one, two or three gems" in long and "one, two or three gems" not in usual
    assert "Reach 5 Fame" in paragraphs(solver.new("glass", 1, 1, rules="hard"))[0]


@every_seat_count()
def test_the_options_say_exactly_which_mixes_can_be_dealt(game, players):
    offered = solver.game_info(game).offered
    assert set(solver.game_info(game).options) <= {option.name for option in offered}
    for pair in combinations(offered, 2):
        names = {option.name for option in pair}
        allowed = all(
            players in (one.players or [players]) and names.isdisjoint(one.excludes) for one in pair
        )
        if allowed:
            assert solver.new(game, players, 1, rules=",".join(names)).rulebook.options == pair
        else:
            with pytest.raises(InputError):
                solver.new(game, players, 1, rules=",".join(names))


def test_the_pages_notes_have_no_notation():
    for position in (solver.parse(splendor(p1="-/1w/9/h2")), glass_table(p1="-/3R/1/-")):
        assert jargon(position.notes) and not jargon(position.plain_notes)
        assert any("approximate" in note for note in position.plain_notes)


def test_an_unseen_reserve_is_bought_as_each_affordable_card_that_it_could_be():
    position = solver.parse(splendor(p1="3w3k/-/0/h1"))
    assert [str(move) for move in position.unseen_moves()] == ["buy 1w2k", "buy 3w"]  # 3k is out
    assert position.play("buy 3w").board.players[0].reserved == ()
    assert solver.parse(splendor(p1="3w3k/-/0/h3w")).unseen_moves() == []
    assert solver.parse(splendor(p2="3w3k/-/0/h1")).unseen_moves() == []


def test_a_card_of_lydia_lacks_nothing_just_when_it_can_be_developed():
    shops = [lydia_table(phase="shop", p1=f"rbg/{held}/0/rrr") for held in ("2r", "2r1c", "3b2c")]
    shops += [one for one, _, _ in sample("lydia", 2) if one.board.phase == "shop"]
    for shop in shops:
        mover = shop.board.players[shop.turn - 1]
        listed = {move.parts.card for move in shop.moves() if move.parts.action == "develop"}
        basic = [card for card in mover.cards if not card.developed]
        assert listed == {card for card in basic if not mover.shortfall(card)}


def test_a_merchant_is_drawn_by_the_player_who_comes_next():
    record = Record(lydia_table(phase="place", drawn="r", p1="bgy/-/0/rrr"))
    for move in ("place fountain", "stop", "take r draw b"):
        record.play(move)
    last = record.mainline()[-1]
    assert (last.seat, [view_of_draw(draw)["mover"] for draw in last.draws]) == (1, [2])


def test_a_last_die_is_in_the_view_though_it_is_taken_at_once():
    record = Record(glass_table())
    record.play("bid 1 2 3 roll rrr reroll roll ss reroll roll e")
    assert view_of(record.position, record.end)["last_move"]["parts"]["dice"] == ["emerald"]


def test_a_server_holds_a_set_for_each_game(serve):
    client = serve(components=SETS)
    for game, path in zip(("lydia", "glass"), SETS, strict=True):
        view = client.ask("deal", game=game)
        assert view["custom_set"]["label"] == path.name
        assert client.ask("rules", position=view["text"])["custom_set"] == view["custom_set"]["id"]
    assert client.ask("deal", game="splendor")["custom_set"] is None
    assert not client.ask("position", position=str(glass_table()))["custom_set"]


def test_two_sets_for_one_game_are_refused(tmp_path):
    other = tmp_path / "other.toml"
    other.write_text(SETS[1].read_text().replace("copies = 3", "copies = 4"))
    with pytest.raises(InputError, match="both for City of Glass"):
        PositionRoutes([SETS[1], other])


@pytest.mark.slow
@pytest.mark.parametrize("held", [[], SETS[:1]])
def test_a_game_of_a_missing_set_says_which_it_needs(serve, folder, held):
    position = solver.new("glass", 2, 1, components=SETS[1])
    folder.mkdir()
    sent = solver.Session(position, ["human", 1], seed=1).record  # saving it would keep its set
    (folder / "game.txt").write_text(str(sent))
    client, wanted = serve(components=held), position.rulebook.custom_set
    with pytest.raises(Refused, match=wanted):
        client.ask("game", name="game")
    assert wanted in str(client.ask("games"))
