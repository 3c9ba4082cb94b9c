"""What advice says of Lions of Lydia: the cause of a mistake, the plan and the threat."""

import random
import re

import pytest
from lydia.tables import CUSTOM, fields, table

import solver
from solver._games.explainer import MAX_WORDS, Choice, Claim, Option
from solver._games.registry import explainer_for
from solver._model.explaining import after_null_move
from solver._model.position import unpack_move, unpack_position

MODULES = "croesus,courtyards,guild"
HOARDING_RIVAL = "rbgy/5r8c/1/bbb"  # the purple card for red resources would score it 5


def candidates(position, better, played, claims=None):
    """The game's causes before any is tested. Each move is given with the rest of its turn."""

    def option(line):
        events, now = [], position
        for text in line.split("; "):
            move = now.parse_move(text)
            events.append(unpack_move(move)[1:])
            now = now.play(move)
        after = game.rules.after(*events[0])
        return Option(events[0][1], after, 0.5, None, events[1:], claims or {})

    game, state = unpack_position(position)
    choice = Choice(state, position.turn - 1, option(better), option(played), lambda *_: 0.5)
    return list(explainer_for(game).causes(choice))


def sentences(*arguments):
    return [str(cause.sentence) for cause in candidates(*arguments)]


def certain_claims(position):
    game, state = unpack_position(position)
    prizes = explainer_for(game).prizes(state)
    return {(prize, seat): Claim(1, 1) for prize in prizes for seat in range(position.players)}


@pytest.mark.slow
def test_a_visit_to_the_fountain_with_no_goods_is_a_wasted_turn():
    found = solver.compare(table("draw r"), ["place r", "place fountain"], nodes=4000, seed=1)
    assert found.outlook.facts[0].kind == "waste"
    assert str(found.outlook.facts[0].sentence.with_names(["you", "Ann"])) == (
        "You can afford nothing, so a turn at the fountain earns nothing. "
        "Going to the red gate gives 3 red and 1 blue."
    )


def test_the_card_limit_is_named_if_it_wastes_the_visit():
    start = table("draw r", p1="rbgy/3c/0/rrr+,rry+,ggb+")
    first = sentences(start, "place r", "place fountain")[0]
    assert first.startswith("p1 is at the card limit and can develop nothing")


def test_a_missed_bonus_names_the_colour_and_what_it_buys():
    start = table("draw b", p1="rbgy/5y/0/rrr")
    assert sentences(start, "place y; influence", "place r")[0] == (
        "Going to the yellow gate brings yellow to 6, for a bonus, so p1 can reach influence 1. "
        "Going to the red gate earns no bonus."
    )


def test_a_bonus_that_both_moves_earn_is_no_cause():
    start = table("draw b", p1="rbgy/5y/0/rrr")
    found = sentences(start, "place y; influence", "place g; influence")
    assert not any("for a bonus" in sentence for sentence in found)


def test_coins_are_tied_to_the_card_that_they_pay_for():
    start = table("draw L", "place b", p1="rbgL/5r3b/1/rrr")
    assert sentences(start, "convert 4", "convert 1", certain_claims(start))[0] == (
        "Converting 4 blue leaves p1 with 4 coins, enough to buy the purple card for red "
        "resources, worth 5 points. Converting 1 blue leaves only 1 coin."
    )


def test_a_card_that_a_rival_wants_is_tested_by_taking_it_out_of_the_market():
    start = table("draw r", "place fountain", p1="rbgy/4c/0/rrr", p2=HOARDING_RIVAL)
    cause = candidates(start, "buy store-r; stop", "buy crew-r; stop", certain_claims(start))[0]
    assert str(cause.sentence).startswith(
        "Buy the purple card for red resources before p2, who can afford it and would score 5"
    )
    market = unpack_position(start)[0].board(cause.played).market
    assert cause.seat == 2 and "store-r" not in [card.name for side in market for card in side]


def test_a_card_that_the_other_move_still_allows_is_not_left_to_a_rival():
    start = table("draw r", "place fountain", p1="rbgy/3r4c/0/rrr", p2=HOARDING_RIVAL)
    found = candidates(start, "buy store-r; stop", "develop rrr; stop", certain_claims(start))
    assert "race" not in [cause.kind for cause in found]


def test_a_resource_left_at_six_earns_no_more_bonuses():
    start = table("draw r", "place fountain", p1="rbgy/6r/0/rrr")
    assert sentences(start, "develop rrr; stop; take b", "stop; take b")[0] == (
        "Developing the red start card lets p1 spend red, which can then reach 6 again for a "
        "bonus. Leaving the market keeps red stuck at 6, where any more is lost."
    )


def test_the_merchant_for_the_bag_is_judged_by_the_cards_that_pay_for_it():
    start = table("draw b", "place b", p1="rbgy/-/0/rrr,bgy+", side2="-", gates="g,-,y,r")
    assert sentences(start, "take r", "take y")[0] == (
        "p1's cards can give 4 green when a red merchant is placed. "
        "With a yellow merchant they give nothing."
    )


def test_a_lydian_left_at_a_gate_helps_a_rival():
    start = table("draw L", p1="rbgL/-/1/rrr", p2="rbgy/5g/0/bbb")
    assert (
        "Going to the green gate leaves the Lydian standing there. "
        "Thanks to it, p2 could turn 5 green into coins there."
    ) in sentences(start, "place r; convert 0", "place g; convert 0")


def test_coins_that_the_other_gate_allows_too_are_no_cause():
    start = table("draw L", p1="rbgL/4r5g/1/rrr", gates="-,-,-,-")
    found = sentences(start, "place g; influence; convert 4", "place r; convert 0")
    assert not any("lets p1 turn 4 green" in each for each in found)
    start = table("draw L", p1="rbgL/1r4g/1/rrr", gates="-,-,-,-")
    found = sentences(start, "place g; convert 5", "place r; convert 0")
    assert any(each.endswith("Going to the red gate allows at most 2 coins.") for each in found)


def test_coins_are_not_said_to_be_for_a_kind_of_card_that_is_sold_out():
    start = table("draw L", "place b", p1="rbgL/3b4c/1/rrr", side1="crew-r", side2="-")
    assert "7 coins, to spend on purple cards." in sentences(start, "convert 3", "convert 0")[0]


def test_coins_are_not_tied_to_a_card_that_a_rival_can_take_first():
    start = table("draw L", "place b", p1="rbgL/5r3b/1/rrr", p2=HOARDING_RIVAL)
    first = sentences(start, "convert 4", "convert 1", certain_claims(start))[0]
    assert "4 coins" in first and "red resources" not in first


def test_a_cards_worth_leaves_out_the_merchant_that_is_taken_later():
    start = table(
        "draw L", "place b", p1="bbgL/3b/1/rrr", gates="-,g,y,r", side1="crew-b", side2="-"
    )
    found = sentences(start, "convert 4; take b", "convert 1; take b", certain_claims(start))
    assert "the purple card for blue merchants, worth 4 points" in found[0]


@pytest.mark.parametrize(
    ("rival", "contrast"),
    [
        (
            "rbgy/-/1/bbb",
            "Shopping could add 5 points now, but can wait: no rival can afford the card.",
        ),
        (HOARDING_RIVAL, "Shopping could add 5 points now, but waiting leaves more to spend."),
    ],
)
def test_a_gate_is_weighed_against_what_the_fountain_scores(rival, contrast):
    start = table("draw r", p1="rbgy/5r4c/1/rrr", p2=rival)
    found = sentences(start, "place r; influence", "place fountain; buy store-r; stop")
    assert found[-1].endswith(f"and earns a bonus. {contrast}")


def test_a_purchase_scores_more_because_a_purple_card_counts_it():
    shop = {"side1": "rrg", "side2": "bbg"}
    start = table("draw r", "place fountain", p1="rbgy/6r6b6g/3/rrr,land-r", **shop)
    found = sentences(start, "buy rrg; develop rrg; stop", "buy bbg; stop")
    assert found[0] == (
        "Buying the red-red-green card adds 3 points, as the purple card for red cards counts it. "
        "Buying the blue-blue-green card adds only 1."
    )
    assert not any("also develop it" in each for each in found)


def test_the_count_to_the_end_says_how_many_more_developments_it_takes():
    cards = "rrr,bbr,rrb+,rrg+,rry+,bbg+"
    start = table("draw r", "place fountain", p1=f"rbgy/5r2b/4/{cards}", side1="-", side2="-")
    found = sentences(start, "develop rrr; develop bbr; stop", "stop")
    assert any("start card and then 1 more makes 6 of the 8" in each for each in found)


NEAR_THE_END = {
    "side1": "-",
    "side2": "-",
    "p1": "rbgy/3r/3/rrr,rrb+,rrg+,rry+,bbr+,bbg+,bby+,ggr+",
}


def test_ending_the_game_while_behind_gives_the_score():
    start = table("draw r", "place fountain", **NEAR_THE_END, p2="rbgy/-/8/bbb+,mint-r+")
    assert sentences(start, "stop", "develop rrr; stop")[0] == (
        "Developing the red start card ends the game too soon, with 16 points to p2's 18, "
        "and p2 still has a turn. Leaving the market keeps the game going."
    )


def test_ending_the_game_while_ahead_gives_the_score():
    start = table("draw r", "place fountain", **NEAR_THE_END)
    assert sentences(start, "develop rrr; stop", "stop") == [
        "Developing the red start card lets p1 end the game this turn, with 16 points to p2's 1. "
        "After leaving the market, p1 cannot end it yet."
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "rules", "components"),
    [(2, "", None), (3, MODULES, None), (4, "pairs-first,guild", None), (2, MODULES, CUSTOM)],
)
def test_any_two_moves_give_short_causes_and_counterfactuals_that_load(players, rules, components):
    rng, kinds = random.Random(1), set()
    position = solver.new("lydia", players, 1, rules=rules, components=components)
    game = unpack_position(position)[0]
    engine = solver.Engine(seed=1, memory=16)
    while position.turn:
        if len(position.moves()) > 1:
            moves = map(str, rng.sample(position.moves(), 2))
            for cause in candidates(position, *moves, certain_claims(position)):
                text = str(cause.sentence)
                assert len(text.split()) <= MAX_WORDS and not re.search(r"\d[rbgyc]\b", text), text
                assert all(game.board(state) for state in (cause.better, cause.played) if state)
                kinds.add(cause.kind)
        position = position.play(engine.choose(position, nodes=20), rng=rng)
    assert len(kinds) >= 5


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


def test_shopping_is_given_the_most_that_the_market_allows():
    start = table("draw r", p1="rbgy/5r8c/1/rrr", side1="store-r", side2="bbg")
    found = sentences(start, "place r; influence", "place fountain; develop rrr; stop")
    # The line scores 1. Buying and developing the purple card scores 2 for each of 5 red.
    assert "Shopping could add 10 points now" in found[-1]


def test_one_coin_is_a_cause_if_it_reaches_a_price():
    start = table("draw L", "place b", p1="rbgL/3b/1/rrr")
    assert "4 coins, enough for a purple card." in sentences(start, "convert 4", "convert 3")[0]
    assert not any("2 coins" in each for each in sentences(start, "convert 2", "convert 1"))


def test_a_count_that_the_other_purchase_can_better_is_not_close_to_a_bonus():
    start = solver.parse(
        "lydia gates=g,y,rgL,- fountain=rrbggyy side1=ggb,rrb,mint-g,golds,land-g side2=rrg,yyr,"
        "lion-y,crew-b,crew-g side3=yyb,mint-b,builder,store-y side4=rbg,land-b "
        "p1=bbyL/2r3b2y/2/yyy,rgy,rry,lion-r,renown p2=rbL/6r4b6g6y3c/3/rrr turn=2 phase=shop "
        "round=7"
    )
    better = "buy ggb; buy rrb; buy mint-g; stop; take g"
    played = "buy yyr; buy rrg; buy lion-y; develop rrg; stop; take L"
    found = sentences(start, better, played)
    assert not any("red, close to a bonus" in each for each in found)
    assert not any("red nearer to a bonus" in each for each in found)


def test_a_lydian_is_no_gift_if_the_better_move_leaves_one_that_is_as_useful():
    start = table("draw L", p1="rbgL/-/1/rrr", p2="rbgy/5r5g/0/bbb")
    found = sentences(start, "place r; convert 0", "place g; convert 0")
    assert not any("leaves the Lydian" in each for each in found)


def test_coins_are_not_said_to_be_for_cards_that_cost_more():
    start = solver.parse(
        "lydia gates=y,by,b,r fountain=bggyy side1=mint-r,builder,store-b side2=rbg,rrg,mint-y,"
        "land-g,silvers side3=ggr,yyg,mint-g,crew-r,land-y side4=ggy,rry,mint-b,land-b,renown "
        "p1=rbg/3r3b3g6y/1/yyy p2=rrgL/2r4b/1/bbb,bgy,ggb turn=1 phase=place drawn=L round=5"
    )
    found = sentences(start, "place y; convert 1; take b", "place fountain; buy ggy; stop; take L")
    assert "to reach 1 coin, to spend as any colour." in found[-1]


def test_a_card_is_not_denied_if_the_other_purchase_denies_as_much():
    rival = "rbgy/5r5b8c/1/bbb"
    start = table("draw r", "place fountain", p1="rbgy/4c/0/rrr", p2=rival, side2="store-r,store-b")
    found = candidates(start, "buy store-r; stop", "buy store-b; stop", certain_claims(start))
    assert "race" not in [cause.kind for cause in found]
