"""What advice says of Lions of Lydia: the cause of a mistake, the plan and the threat."""

import pytest
from coach.contrasts import first_reason, reasons
from lydia.tables import fields, table

import solver
from solver._games.registry import explainer_for
from solver._model.explaining import after_null_move
from solver._model.position import unpack_position

MODULES = "croesus,courtyards,guild"
HOARDING_RIVAL = "rbgy/5r8c/1/bbb"  # the purple card for red resources would score it 5


@pytest.mark.slow
def test_a_visit_to_the_fountain_with_no_goods_is_a_wasted_turn():
    found = solver.compare(table("draw r"), ["place r", "place fountain"], nodes=4000, seed=1)
    assert found.outlook.facts[0].kind == "waste"
    assert str(found.outlook.facts[0].sentence.with_names(["you", "Ann"])) == (
        "Going to the fountain earns nothing, as you have nothing to spend there. "
        "Going to the red gate gives 3 red and 1 blue."
    )


def test_the_card_limit_is_named_if_it_wastes_the_visit():
    start = table("draw r", p1="rbgy/3c/0/rrr+,rry+,ggb+")
    assert "as p1 can take no more cards" in first_reason(start, "place r", "place fountain")


def test_a_bonus_is_a_cause_only_if_one_move_earns_it():
    start = table("draw b", p1="rbgy/5y/0/rrr")
    assert first_reason(start, "place y; influence", "place r") == (
        "Going to the yellow gate brings yellow to 6, earning a bonus. "
        "Going to the red gate earns no bonus."
    )
    assert "bonuses" not in reasons(start, "place y; influence", "place g; influence")


RIVAL_COLLECTS = "g; take g; draw b; place b; take r; draw g; place y"
BUYS_NEXT_TURN = "take r; draw b; place r; take b; draw r; place fountain; buy store-r"


def test_coins_are_tied_to_the_card_that_the_line_buys_with_them():
    start = table("draw L", "place b", p1="rbgL/5r3b/1/rrr")
    assert first_reason(start, f"convert 4; {BUYS_NEXT_TURN}", "convert 1") == (
        "Converting 4 blue brings p1 to 4 coins, enough to buy the purple card for red "
        "resources, worth 5 points. Converting 1 blue leaves only 1 coin."
    )


def test_coins_are_not_tied_to_a_card_that_a_rival_takes_first():
    start = table("draw L", "place b", p1="rbgL/5r3b/1/rrr", p2=HOARDING_RIVAL)
    reason = first_reason(
        start, "convert 4; take r; draw b; place fountain; buy store-r", "convert 1"
    )
    assert "brings p1 to 4 coins" in reason and "red resources" not in reason


def test_coins_are_said_to_be_enough_only_for_what_fewer_do_not_buy():
    start = table("draw L", "place b", p1="rbgL/3b4c/1/rrr", side1="crew-r", side2="-")
    assert "purple" not in first_reason(start, "convert 3", "convert 0")
    start = table("draw L", "place b", p1="rbgL/3b/1/rrr")
    assert "enough to buy the purple card" in first_reason(start, "convert 4", "convert 3")
    assert "purple" not in first_reason(start, "convert 2", "convert 1")


def test_a_rival_is_said_to_buy_a_card_only_if_it_does_in_the_other_line():
    start = table("draw r", "place fountain", p1="rbgy/4c/0/rrr", p2=HOARDING_RIVAL)
    played = "buy crew-r; stop; take b; draw b; place "
    assert first_reason(start, "buy store-r; stop", played + "fountain; buy store-r").startswith(
        "Buying the purple card for red resources gets it before p2 can. p2 would score 5 points"
    )
    for reply, words in ("fountain; buy store-r", "would buy"), (RIVAL_COLLECTS, "could use"):
        reason = reasons(start, "buy store-r; stop", played + reply)["purple card"]
        assert f"It also takes a card that p2 {words}." in reason


def test_a_card_is_not_denied_to_a_rival_that_neither_buys_it_nor_would_score_with_it():
    start = table("draw r", "place fountain", p1="rbgy/4c/0/rrr", p2="rbgy/8c/1/bbb")
    played = "buy crew-r; stop; take b; draw b; place " + RIVAL_COLLECTS
    found = reasons(start, "buy store-r; stop", played)
    assert "card denied" not in found
    assert "a purple card that needs more red merchants to grow" in found["purple card"]


def test_a_resource_left_at_six_earns_no_more_bonuses():
    start = table("draw r", "place fountain", p1="rbgy/6r/0/rrr")
    assert first_reason(start, "develop rrr; stop; take b", "stop; take b") == (
        "Developing the red start card takes red below the cap of 6, so that it can earn another "
        "bonus. It also scores 1 point. Stopping now leaves red at the cap of 6, so more red is "
        "wasted."
    )


def test_freeing_one_colour_is_no_cause_if_the_other_move_frees_another():
    start = table("draw r", "place fountain", p1="rbgy/6r6b3g/1/rrr", side1="rrg,bbg", side2="-")
    assert "stuck" not in reasons(start, "buy rrg; stop", "buy bbg; stop")
    assert "stuck" in reasons(start, "buy rrg; stop", "stop")


def test_the_merchant_for_the_bag_is_judged_by_the_cards_that_pay_for_it():
    start = table("draw b", "place b", p1="rbgy/-/0/rrr,bgy+", side2="-", gates="g,-,y,r")
    assert first_reason(start, "take r", "take y") == (
        "Taking the red merchant suits p1's cards, which pay up to 4 green for it. "
        "It would also earn 7 goods at the blue gate, as the gates stand."
    )


def test_a_lydian_left_at_a_gate_is_a_gift_unless_the_better_move_leaves_one_as_useful():
    def found(rival):
        start = table("draw L", p1="rbgL/-/1/rrr", p2=rival)
        return reasons(start, "place r; convert 0", "place g; convert 0")

    gift = "leaves a Lydian at the green gate, where p2 can "
    filling = "fill green for a bonus, turn it into coins, and fill it again"
    assert gift + filling in found("rbgy/5g/0/bbb")["rival's coins"]
    assert gift + "turn a full 6 green into coins" in found("rbgy/6g/0/bbb")["rival's coins"]
    assert "rival's coins" not in found("rbgy/5r5g/0/bbb")


def test_a_lydian_left_at_a_gate_helps_only_a_merchant_that_the_bag_holds():
    start = solver.parse(
        "lydia gates=-,-,-,- side1=crew-b side2=- side3=- side4=- "
        "p1=LLL/-/3/ggg,ggb,ggy,mint-r,mint-b,mint-y p2=rbgy/-/1/bbb turn=1 phase=place drawn=L"
    )

    def found(merchant):
        return reasons(start, *(f"place {gate}; convert 0; take {merchant}" for gate in "gr"))

    assert ("own Lydian", "green") in found("g")
    assert ("own Lydian", "green") not in found("L")


@pytest.mark.parametrize(
    ("rival", "answer"),
    [
        ("rbgy/-/1/bbb", "can wait: p2 cannot afford that purchase"),
        (HOARDING_RIVAL, "earns no bonus"),
    ],
)
def test_a_gate_is_weighed_against_what_the_fountain_scores(rival, answer):
    start = table("draw r", p1="rbgy/5r4c/1/rrr", p2=rival)
    reason = reasons(start, "place r; influence", "place fountain; buy store-r; stop")["bonuses"]
    assert f"scores 5 points, but {answer}." in reason


def test_a_purchase_scores_more_because_a_purple_card_counts_it():
    shop = {"side1": "rrg", "side2": "bbg"}
    start = table("draw r", "place fountain", p1="rbgy/6r6b6g/3/rrr,land-r", **shop)
    reason = reasons(start, "buy rrg; stop", "buy bbg; stop")["points"]
    assert "3 points rather than 1, helped by the purple card for red cards" in reason


NEAR_THE_END = {
    "side1": "-",
    "side2": "-",
    "p1": "rbgy/3r/3/rrr,rrb+,rrg+,rry+,bbr+,bbg+,bby+,ggr+",
}


def test_ending_the_game_while_behind_gives_the_score():
    start = table("draw r", "place fountain", **NEAR_THE_END, p2="rbgy/-/8/bbb+,mint-r+")
    assert first_reason(start, "stop", "develop rrr; stop") == (
        "Developing the red start card ends the game too soon, with 16 points to p2's 18, "
        "and p2 still has a turn."
    )


def test_ending_the_game_while_ahead_gives_the_score():
    start = table("draw r", "place fountain", **NEAR_THE_END)
    assert first_reason(start, "develop rrr; stop", "stop") == (
        "Developing the red start card lets p1 end the game this turn, with 16 points to p2's 1 "
        "before p2's last turn. Stopping now lets the game go on."
    )


def test_no_two_cards_of_the_stand_in_go_by_the_same_name():
    names = {}
    for seed in range(12):
        game, state = unpack_position(solver.new("lydia", 4, seed))
        names |= {p.face.name: p.words for p in explainer_for(game).prizes(state).values()}
    assert len(set(names.values())) == len(names) == 44
    assert names["bbr"] == "the blue-blue-red card"


@pytest.mark.parametrize(
    ("moves", "phase"),
    [
        ([], "swap"),
        (["keep"], "place"),
        (["keep", "place fountain"], "shop"),
        (["keep", "place r"], "tribute"),
        (["keep", "place r", "accept"], "king"),
        (["keep", "place r", "accept", "king b"], "bonus"),
        (["keep", "place r", "accept", "king b", "influence"], "convert"),
        (["keep", "place r", "accept", "king b", "influence", "convert 0"], "take"),
    ],
)
def test_the_null_move_gains_nothing_in_any_phase(moves, phase):
    players = {"p1": "rbgy/5r3c/0/rrr/g", "p2": HOARDING_RIVAL + "/b"}
    start = table("draw y", *moves, **players, rules=MODULES, king="r", gates="L,g,y,r")
    after = after_null_move(start)
    assert start.board.phase == phase and after.board.mover == 2
    assert fields(after)["p1"].split("/")[1:] == fields(start)["p1"].split("/")[1:]
    assert all(fields(after)[key] == fields(start)[key] for key in ("king", "gates", "side1"))
    if start.board.drawn:
        assert fields(after)["p1"].startswith("rbgy/")


@pytest.mark.slow
def test_a_threat_needs_a_card_that_would_score_well_for_the_rival():
    def threat(rival):
        start = table("draw r", "place fountain", p1="rbgy/6r8c/1/rrr", p2=rival)
        return solver.outlook(solver.analyse(start, nodes=2000, seed=1)).threat

    assert threat("rbgy/5b8c/1/bbb") is None
    assert "the purple card for red resources" in str(threat(HOARDING_RIVAL).sentence)


def test_the_plan_names_the_card_that_scores_and_not_a_cheap_one():
    start = table("draw b", p1="rbgy/6r8c/1/rrr")
    plan = solver.outlook(solver.analyse(start, nodes=2000, seed=1)).plan
    assert plan.routes[0][0].prize.face.name == "store-r"


def test_a_score_that_both_purchases_make_is_no_merit():
    start = solver.parse(
        "lydia gates=gy,ryL,g,b side1=lion-r,golds,store-r side2=bbr,crew-r side3=crew-b side4=- "
        "p1=rbyL/5r5b6g6y3c/4/bbb,mint-r p2=yLL/4r5g5y4c/7/ggg,mint-g+,mint-y+ turn=2 phase=shop"
    )
    assert reasons(start, "buy store-r; stop", "buy golds; stop")["purple card"].startswith(
        "Buying the purple card for red resources adds a card that scores more as red rises."
    )


def test_a_turn_is_not_named_by_a_card_that_both_turns_get():
    start = solver.parse(
        "lydia gates=-,-,ry,rby side1=crew-b side2=store-g side3=land-y side4=crew-r "
        "p1=bggL/6r2y/6/ggg p2=ryy/6r4b1y4c/7/rrr,rbg,yyr turn=2 phase=shop"
    )
    better = "develop yyr pay 1r2c"
    text = reasons(start, f"{better}; stop; take g", f"develop rbg; {better}; stop; take g")
    reason = text["next bonus", "near"]
    assert reason.startswith("Not developing the red-blue-green card lets p2 end with red at 5")
    assert "Developing the red-blue-green card scores 1 point more this turn, but" in reason


def test_the_bonuses_that_the_bag_and_the_gates_would_pay_next_turn_are_counted():
    start = solver.parse(
        "lydia gates=-,gy,-,b side1=bbr side2=crew-g side3=rrb side4=bgy "
        "p1=rrL/5r6b5g6y1c/2/rrr p2=gggL/6b6g3y3c/3/bbb turn=1 phase=shop"
    )
    text = reasons(start, "buy bgy; stop; take r", "stop; take r")["next bonus"]
    assert "set up 4 bonuses next turn, with a red merchant at the blue gate" in text
    assert "lets p1 spend blue and yellow below 6" in text


def test_a_second_lydian_is_not_said_to_be_the_only_way_to_coins():
    start = solver.parse(
        "lydia gates=-,r,g,- fountain=rrbbbgyyyL side1=yyr side2=builder side3=crew-r side4=crew-b "
        "p1=rbgg/5b3g5y/4/ggg,mint-g p2=yLL/3r1b5g3y/4/yyy turn=2 phase=take"
    )
    reason = reasons(start, "take L", "take r")["lydian"]
    assert "gives p2 more chance to turn green into coins" in reason


def test_a_conversion_that_either_move_allows_is_no_merit():
    start = solver.parse(
        "lydia gates=bL,-,-,gL fountain=rrrbgyyyL side1=bbr,store-y "
        "side2=yyg,yyr,mint-y,crew-r,store-r side3=ggb,ggy,lion-b,builder,golds side4=crew-g "
        "p1=rbgy/2r5b3g1y/2/bbb+,ggr,rgy,mint-g,silvers p2=bgL/6b6g4y2c/3/rrr,bgy,lion-y,land-r "
        "turn=2 phase=bonus at=y bonuses=1 round=9"
    )
    found = reasons(start, "develop lion-y; convert 3", "develop land-r; convert 1")
    assert "pay 4 yellow for a Lydian" in found["card income"]
    assert not any("lets p2 convert" in reason for reason in found.values())


def test_a_rivals_score_is_not_told_as_final_before_its_last_turn():
    start = solver.parse(
        "lydia gates=gy,g,rgL,ryL fountain=rrbbLL side1=crew-g side2=- side3=builder "
        "side4=crew-b,crew-y p1=gyyL/5r5b5g1y2c/8/yyy+,ggr+,rby+,rrb,yyr,lion-r+,land-g+,renown "
        "p2=bbL/3r5b2y3c/6/ggg+,ggb,rgy+,rry,yyb+,lion-b+,mint-b+,mint-y,golds+,silvers+ turn=2 "
        "phase=shop bought=2 round=16"
    )
    reason = first_reason(start, "develop rry; stop", "develop mint-y; develop rry; stop")
    assert "finish with 50 points to p1's 40 before p1's last turn." in reason


def test_a_card_that_counts_resources_is_valued_after_the_gates_income():
    start = table("draw L", p1="rbgL/3r3b/1/rrr", gates="g,r,y,b", side1="store-r", side2="-")
    reason = reasons(start, "place b; convert 4", "place y; convert 0")["coins"]
    assert "the purple card for red resources, worth 4 points" in reason
