"""One test for each rule of Lions of Lydia."""

import pytest
from lydia.tables import EMPTY_MARKET, after, fields, goods, legal, scores, table

import solver
from solver import IllegalMoveError
from solver._games.registry import notation_for

PLACES = {"place r", "place b", "place g", "place y", "place fountain"}
SEVEN = "rrr+,rrb+,rrg+,rry+,bbr+,bbg+,bby+"


def shop(held, *moves, cards="rrr", influence=0, **changes):
    """p1 at the fountain."""
    return table(
        "draw r", "place fountain", *moves, p1=f"rbgy/{held}/{influence}/{cards}", **changes
    )


@pytest.mark.parametrize(("players", "silver"), [(2, 2), (3, 3), (4, 3)])
def test_setup(players, silver):
    for seed in range(10):
        dealt = solver.new("lydia", players, seed)
        game = dealt._game
        for board in map(game.board, (dealt._state, game.rules.opening(seed))):
            assert board.fountain == ("red", "blue", "green", "yellow")
            assert sorted(m for g in board.gates for m in g.merchants) == sorted(board.fountain)
            assert all(gate.merchants != (gate.colour,) for gate in board.gates)
            for side in board.market:
                assert [c.kind for c in side] == ["silver"] * silver + ["gold"] + ["purple"] * 2
            assert len({seat.colour for seat in board.players}) == players
            for seat in board.players:
                assert [card.kind for card in seat.cards] == ["start"]
                assert seat.influence == seat.goods.total == 0


def test_the_core_deals_every_order_of_gates_and_every_module():
    game = solver.new("lydia", 3, rules="croesus,courtyards,guild")._game
    openings = [
        fields(solver.parse(notation_for(game).format(game.rules.opening(seed))))
        for seed in range(100)
    ]
    assert len({opening["gates"] for opening in openings}) == 9
    assert {opening["king"] for opening in openings} == set("rbgy")
    assert {opening["fountain"] for opening in openings} == {"rbgyCCC"}


def test_a_seed_deals_the_same_market_under_any_modules():
    plain, full = (fields(solver.new("lydia", 2, 5, rules=r)) for r in ("", "croesus,guild"))
    assert all(plain[key] == full[key] for key in ("gates", "side1", "side4", "p2", "drawn"))


def test_the_draw_is_uniform_over_the_bag():
    chances = {str(draw): p for draw, p in table(p1="rrrg/-/0/rrr", gates="b,g,y,-").chances()}
    assert chances == {"draw r": 0.75, "draw g": 0.25}


def test_a_merchant_goes_to_any_gate_or_the_fountain():
    assert legal(table("draw b")) == PLACES


def test_a_gate_pays_its_colour_and_each_coloured_merchant():
    assert goods(table("draw y", "place b", gates="b,rg,y,-")) == "1r1b1g1y"


def test_only_the_placed_merchant_triggers_cards():
    assert goods(table("draw r", "place r")) == "3r1b"
    assert goods(table("draw g", "place r", gates="r,g,y,b")) == "2r1g"
    assert goods(table("draw r", "place b")) == "1r1b1g"


def test_developing_doubles_payout_and_points():
    position = table("draw r", "place r", p1="rbgy/-/0/rrr+")
    assert (goods(position), scores(position)) == ("4r1b", [2, 1])


def test_a_lydian_yields_no_resource():
    assert goods(table("draw L", "place g", p1="rbgL/-/1/rrr")) == "1g1y"


def test_gains_above_the_caps_are_lost():
    position = table("draw r", "place r", p1="rbgy/6r12c/0/rrr,mint-r", side1="-")
    assert goods(position) == "6r1b12c"
    assert fields(position)["phase"] == "take"  # a resource that stays at 6 earns nothing


def test_each_resource_that_reaches_six_earns_a_bonus():
    position = table("draw r", "place r", p1="rbgy/4r5b/0/rrr")
    assert legal(position) == {"influence", "develop rrr"}
    position = after(position, "develop rrr")
    assert legal(position) == {"influence"}
    assert fields(after(position, "influence"))["p1"] == "bgy/6r6b/1/rrr+"


def test_a_card_developed_by_a_bonus_adds_nothing_to_that_income():
    assert goods(table("draw r", "place r", "develop rrr", p1="rbgy/5b/0/rrr")) == "3r6b"


def test_a_bonus_lapses_only_without_either_option():
    assert legal(table("draw r", "place r", p1="rbgy/5r/8/rrr")) == {"develop rrr"}
    assert fields(table("draw r", "place r", p1="rbgy/5r/8/rrr+"))["phase"] == "take"


def test_the_track_frees_a_lydian_then_gives_coins():
    def climbed(step):
        return table("draw r", "place r", "influence", p1=f"rbgy/5r/{step}/rrr")

    assert fields(climbed(0))["fountain"] == "rbgyL"
    assert [goods(climbed(step)) for step in (1, 2, 3)] == ["6r1b1c", "6r1b2c", "6r1b"]


def test_only_the_track_step_reached_scores():
    points = [scores(table(p1=f"rbgy/-/{step}/rrr"))[0] - 1 for step in range(9)]
    assert points == [0, 0, 0, 0, 2, 4, 6, 9, 12]


def test_any_lydian_at_the_gate_converts_its_colour_after_the_bonus():
    position = table("draw g", "place r", p1="rbgy/5r/1/rrr", gates="bL,g,y,r")
    assert fields(position)["phase"] == "bonus"
    position = after(position, "develop rrr")
    assert legal(position) == {f"convert {k}" for k in range(7)}
    assert goods(after(position, "convert 4")) == "2r1b1g4c"


def test_conversion_stops_at_twelve_coins():
    def placed(coins):
        return table("draw L", "place r", p1=f"rbgL/3r{coins}c/1/rrr")

    assert legal(placed(10)) == {"convert 0", "convert 1", "convert 2"}
    assert fields(placed(12))["phase"] == "take"


def test_a_pair_leaves_its_gate_after_the_pick():
    position = table("draw b", "place r", p2="rbby/-/0/bbb")
    assert "take b" not in legal(position)
    done = fields(after(position, "take r"))
    assert (done["gates"], done["fountain"]) == ("-,g,y,r", "bbggy")


def test_with_pairs_first_it_leaves_before():
    assert "take b" in legal(table("draw b", "place r", p2="rbby/-/0/bbb", rules="pairs-first"))


def test_two_lydians_are_a_pair():
    changes = {"p1": "rbgL/-/1/rrr", "p2": "rbgy/-/1/bbb", "gates": "L,g,y,r"}
    done = fields(table("draw L", "place r", "convert 0", "take r", **changes))
    assert (done["gates"], done["fountain"].count("L")) == ("-,g,y,r", 2)


def test_an_empty_fountain_is_filled_by_the_pair_or_else_a_gate_gives():
    gates = "rb,gy,rb,gy"
    assert legal(table("draw b", "place r", gates=gates)) == {"take b"}
    position = table("draw g", "place r", gates=gates)
    assert len(legal(position)) == 9
    assert fields(after(position, "take y from b"))["gates"] == "rbg,g,rb,gy"


def test_the_merchant_just_placed_at_the_fountain_can_be_taken_back():
    assert legal(table("draw b", "place fountain", "stop", gates="rb,gy,rb,gy")) == {"take b"}


def test_stopping_is_legal_at_once():
    assert legal(shop("-")) == {"stop"}


def test_purchases_come_from_one_side_and_the_market_is_not_refilled():
    assert "buy bgy" in legal(shop("4r2b2g1y"))
    position = shop("4r2b2g1y", "buy rrb")
    assert legal(position) == {"buy rrg", "develop rrb", "stop"}
    assert fields(after(position, "stop", "take r"))["side1"] == "rrg,mint-r,crew-r,land-r"


def test_influence_limits_the_cards_and_the_start_card_counts():
    assert "buy rrb" not in legal(shop("2r1b", cards="rrr,bbr,bbg"))
    assert "buy rrb" in legal(shop("2r1b", cards="rrr,bbr,bbg", influence=1))


def test_a_card_just_bought_can_be_developed_for_its_cost():
    assert fields(shop("4r2b", "buy rrb", "develop rrb"))["p1"] == "bgy/-/0/rrr,rrb+"


def test_each_split_of_coins_and_resources_is_a_move():
    buys = {move for move in legal(shop("2r1b1c")) if move.startswith("buy rrb")}
    assert buys == {"buy rrb", "buy rrb pay 2r1c", "buy rrb pay 1r1b1c"}
    assert goods(shop("1r5c", "buy rrb")) == "3c"


def test_coin_costs_take_only_coins():
    assert "buy mint-r" not in legal(shop("6r6b6g6y2c"))


def test_buying_a_gold_card_frees_its_lydian_to_the_fountain():
    assert "take L" in legal(shop("3c", "buy mint-r", "stop"))


@pytest.mark.parametrize(
    ("card", "points"),
    [
        ("land-r", 6),
        ("land-b", 2),
        ("crew-g", 4),
        ("store-y", 5),
        ("silvers", 3),
        ("golds", 2),
        ("renown", 3),
        ("builder", 1),
    ],
)
def test_purple_cards_score_and_double(card, points):
    def score(extra):
        return scores(table(p1=f"rggy/5y/3/rrr+,rrb+,bbr,mint-r{extra}", **EMPTY_MARKET))[0]

    assert score(f",{card}") - score("") == points
    assert score(f",{card}+") - score("") == 2 * points


@pytest.mark.parametrize(("players", "needed"), [(2, 8), (3, 7), (4, 6)])
def test_the_trigger_finishes_the_turn_and_each_rival_gets_one_more(players, needed):
    built = ",".join(SEVEN.split(",")[: needed - 1])
    seats = dict(zip(("p3", "p4")[: players - 2], ("rbgy/-/0/ggg", "rbgy/-/0/yyy"), strict=False))
    seats |= {"p1": "rbgy/-/0/bbb", "p2": f"rbgy/2g1y4c/3/{built},ggy", "turn": 2}
    position = table("draw r", "place fountain", **seats, **EMPTY_MARKET)
    before = scores(position)[1]
    position = after(position, "develop ggy")
    assert scores(position)[1] == before + 1 + 4  # the coins now count
    position = after(position, "stop", "take r")
    for _ in range(players - 1):
        assert position.winners is None
        position = after(position, "draw r", "place fountain", "stop", "take r")
    assert position.winners == (2,)


def test_only_the_first_to_the_target_scores_coins():
    changes = {"p1": "rbgy/5c/3/rrr+,rrb+,rrg+,rry+,bbr+,bbg+", "trigger": 1, "turn": 2}
    changes |= {"p2": "rbgy/9c/3/bbb+,bby+,ggr+,ggb+,ggy+,yyr", "p3": "rbgy/-/0/ggg"}
    position = table(
        "draw r", "place fountain", "develop yyr", **changes, **EMPTY_MARKET, p4="rbgy/-/0/yyy"
    )
    assert (fields(position)["trigger"], scores(position)[:2]) == ("1", [17, 12])


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [("6r/0", "-/1", (2,)), ("2r/1", "1b2c/1", (2,)), ("2r1c/1", "3b/1", (1, 2))],
)
def test_ties_go_to_influence_then_goods_and_then_are_shared(first, second, winners):
    assert table(p1=f"rbgy/{first}/rrr", p2=f"rbgy/{second}/bbb", round=101).winners == winners


def test_a_stalled_game_is_scored_after_100_rounds_without_coins():
    idle = ("draw r", "place fountain", "stop", "take r")
    position = table(*idle, round=100, p1="rbgy/9c/0/rrr", p2="rbgy/-/0/bbb+")
    assert position.winners is None
    assert after(position, *idle).winners == (2,)


def test_a_trigger_in_round_100_still_gives_the_last_turn():
    changes = {"p1": "rbgy/-/0/bbb", "p2": f"rbgy/-/3/{SEVEN},ggy+", "turn": 2, "round": 100}
    position = table("take r", **changes | {"p2": changes["p2"][1:]}, **EMPTY_MARKET, phase="take")
    assert position.winners is None
    position = after(position, "draw r", "place fountain")
    assert after(solver.parse(str(position)), "stop", "take r").winners == (2,)


def test_the_king_offers_one_more_and_must_move_before_the_bonus():
    position = table("draw y", "place g", p1="rbgy/4g/0/rrr", rules="croesus", king="g")
    assert legal(position) == {"accept", "decline"}
    assert legal(after(position, "accept")) == {"king r", "king b", "king y"}
    assert fields(after(position, "accept", "king r"))["phase"] == "bonus"
    assert goods(after(position, "decline", "king r")) == "5g2y"


def test_the_king_does_nothing_at_other_gates():
    assert fields(table("draw y", "place b", rules="croesus", king="g"))["phase"] == "take"


def test_the_courtyard_merchant_can_be_played_instead():
    changes = {"p1": "rbgy/-/0/rrr/r", "p2": "rbgy/-/0/bbb/b", "rules": "courtyards"}
    assert legal(table("draw g", **changes)) == {"keep", "swap"}
    swapped = fields(table("draw g", "swap", **changes))
    assert (swapped["drawn"], swapped["p1"]) == ("r", "rby/-/0/rrr/g")
    assert legal(table("draw r", **changes)) == PLACES


def test_a_craftsman_copies_a_merchant_and_leaves_with_it():
    position = table("draw C", p1="rbgC/-/0/rrr", gates="rb,-,y,-", rules="guild")
    copies = {"place r copy r", "place r copy b", "place g copy y"}
    assert legal(position) == {*copies, "place fountain"}
    position = after(position, "place r copy r")
    assert goods(position) == "4r1b"
    done = fields(after(position, "take g"))
    assert (done["gates"], done["fountain"]) == ("b,-,y,-", "rrbgyyCC")


def test_a_craftsman_may_copy_a_lydian():
    changes = {"p1": "rbgC/-/0/rrr,lion-g", "side2": "-", "gates": "b,g,L,r", "rules": "guild"}
    assert goods(table("draw C", "place g copy L", "convert 3", **changes)) == "3c"


@pytest.mark.parametrize(
    ("position", "move", "lesson"),
    [
        (table(p1="rrrg/-/0/rrr", gates="b,g,y,-"), "draw b", "the bag of p1 holds rrrg"),
        (table(), "place r", "p1 is to draw a merchant"),
        (table("draw r"), "buy rrb", r"p1 is to place a red merchant \(place GATE"),
        (table("draw r"), "place r copy b", "only a craftsman copies"),
        (shop("-"), "take r", "buy, develop or stop"),
        (shop("1r"), "buy rrb", "costs 2 red and 1 blue, and p1 has 1 red"),
        (shop("6r"), "buy yyg", "not in the market"),
        (shop("6r3b3g3y", "buy rrb"), "buy bgy", "all come from side 1"),
        (shop("6r3b", cards="rrr,bbr,bbg"), "buy rrb", "influence 0 allows 3 cards"),
        (shop("6r3c"), "buy mint-r pay 3r", "nothing replaces a coin"),
        (shop("6r1b"), "buy rrb pay 3c", "p1 has 6 red and 1 blue"),
        (shop("6r1b"), "develop rrb", "p1 does not own it"),
        (shop("6r", cards="rrr+"), "develop rrr", "developed already"),
        (shop("6r"), "develop rrr free", "at the fountain it costs 3 red"),
        (table("draw r", "place r", p1="rbgy/5r/8/rrr"), "influence", "top of the track"),
        (table("draw L", "place r", p1="rbgL/-/1/rrr"), "convert 2", "p1 has 1"),
        (table("draw L", "place r", p1="rbgL/-/1/rrr"), "convert 1b", "only red becomes coins"),
        (table("draw L", "place r", p1="rbgL/3r11c/1/rrr"), "convert 2", "room for 1"),
        (table("draw b", "place r", p2="rbby/-/0/bbb"), "take b", "leaves its gate afterwards"),
        (table("draw b", "place r"), "take g from b", "while the fountain has a merchant"),
        (table("draw r", "place g", "accept", rules="croesus", king="g"), "king g", "must leave"),
        (table("draw C", p1="rbgC/-/0/rrr", gates="-,-,-,-", rules="guild"), "place r", "is empty"),
        (table(round=101), "draw r", "the game is over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_illegal_move_is_answered_with_its_rule(position, move, lesson):
    with pytest.raises(IllegalMoveError, match=lesson):
        position.play(move)
