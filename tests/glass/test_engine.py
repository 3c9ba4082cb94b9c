"""What the searchers and the trainer rely on."""

import random
from collections import Counter
from itertools import combinations_with_replacement, islice
from math import prod

import pytest
from glass.tables import course, greedy, solo, table

import solver
from solver import InputError
from solver._core.eval.evaluator import Evaluator
from solver._core.games.glass import rules as core
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._games.chance import Deal
from solver._games.glass.game import Glass
from solver._games.glass.training import GlassTraining
from solver._model.position import event_text, play_events


def states(rules, seed, greed, moves=1500):
    rng, state = random.Random(seed), rules.opening(seed)
    while moves and (actor := rules.to_act(state)) != NO_ACTOR:
        yield state
        if actor == CHANCE_ACTOR:
            move = rng.choices(*zip(*rules.chances(state), strict=True))
        elif rng.random() < greed:
            move = rules.greedy_move(state, rng.getrandbits(32))
        else:
            move = rng.choice(rules.moves(state))
        state, moves = rules.after(state, move), moves - 1
    yield state


def usual(players, options=""):
    return solver.new("glass", players, 1, rules=options)._game.rules


def widest(players, spend):
    """A set at every limit."""

    def amounts(size):
        picks = combinations_with_replacement(range(6), size)
        return [[pick.count(sort) for sort in range(6)] for pick in picks]

    costs = [*amounts(2), *islice(amounts(4), 95), *islice(amounts(core.MAX_COST // 5), 4)]
    dear = [core.MAX_COST, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, core.MAX_GAIN]
    contracts = [(1, [(cost, amounts(1)[n % 6]), dear]) for n, cost in enumerate(costs)]
    nobles = [(1, 1 + n % 2, need) for n, need in enumerate(amounts(3))]
    nobles.append((core.MAX_CARDS - len(nobles), core.MAX_FAME, [0] * 5 + [core.MAX_NEED]))
    die = [n % 6 for n in range(core.MAX_DIE_FACES)]
    return core.GlassRules(6, 6, die, contracts, nobles, players, max(players + 1, 5), spend)


@pytest.mark.parametrize("players", [1, 2, 6])
@pytest.mark.parametrize("make", [usual, lambda n: widest(n, False), lambda n: widest(n, True)])
def test_features_stay_in_their_blocks(make, players):
    rules = make(players)
    owner = [name for name, shape in rules.feature_blocks for _ in range(prod(shape))]
    step_features = sum(prod(shape) for _, shape in rules.step_blocks)
    for state in list(states(rules, players, greed=0.6, moves=500))[:-1]:
        active, of_steps = rules.inputs(state)
        found = Counter(owner[feature] for feature in active)
        nobles = sum(noble >= 0 for noble in rules.rows(state)[0])
        assert found["variant"] == found["stage"] == 1
        assert found["fame"] == found["plan"] == found["bids"] == found["outs"] == players
        assert (found["noble"], found["plan lead"]) == (players * nobles, players - 1)
        assert len(active) <= 294
        assert len(of_steps) == 3 * len(rules.moves(state))
        assert max(of_steps, default=0) < step_features


def test_one_layout_serves_every_variant_that_training_deals():
    layouts, variants = set(), set()
    for players in Glass.seat_counts:
        for options in GlassTraining.self_play_options:
            try:
                rules = usual(players, options)
            except InputError:
                continue
            layouts.add((rules.feature_blocks, rules.step_blocks))
            variants.add((players, options))
    assert (len(layouts), len(variants)) == (1, 5 * 2 + 6)


def test_features_and_the_formula_count_seats_from_the_mover():
    one, other = "2r1g/1R/1/1,2,7", "3s/2N/0/2,4"
    first, second = table(p1=one, p2=other, dice="rs"), table(p1=other, p2=one, turn=2, dice="rs")
    rules = first._game.rules
    assert rules.inputs(first._state) == rules.inputs(second._state)
    assert Evaluator(rules).shares(first._state) == Evaluator(rules).shares(second._state)[::-1]


@pytest.mark.parametrize("players", [1, 3, 6])
def test_pieces_are_conserved(players):
    start = solver.new("glass", players, players)
    materials = experience = dealt = 0
    for position, move in course(start, random.Random(1), 400):
        board, verb = position.board, str(move).split()[0]
        assert sum(player.materials.total for player in board.players) == materials
        assert sum(player.experience.total for player in board.players) == experience
        assert board.decks.contracts == 60 - len(board.contracts) - dealt
        game = position._game
        befriended = [game.nobles.cards[n] for n in game.rules.discards(position._state)[1]]
        assert sum(position.scores) == sum(noble.fame for noble in befriended)
        on_show = len(board.nobles) - board.nobles.count(None)
        assert board.decks.nobles + board.decks.bribed + on_show + len(befriended) == 24
        assert all(len(player.bids) <= 3 for player in board.players)
        assert all(board.contracts[slot - 1] for player in board.players for slot in player.bids)
        if verb == "complete":
            contract = position.parse_move(move).parts.contract
            materials -= contract.cost.total
            experience += contract.experience.total
        taken = verb == "take" or (verb == "roll" and board.dice_in_hand == 1)
        materials += taken * board.dice_in_hand - (verb == "pay")
        dealt += verb == "draw" and bool(board.waiting_contracts)


def test_a_seed_fixes_the_cards_their_faces_and_each_seats_dice():
    def luck_of(greed):
        luck, rng, found = Deal(5), random.Random(1), {"contracts": [], 1: [], 2: []}
        position = solver._model.position.deal("glass", 2, "spend", None, luck)
        while mover := position.turn:
            move = greedy(position, 1) if rng.random() < greed else rng.choice(position.moves())
            position, played = play_events(position, move, luck)
            for event in played.events[1:]:
                if event_text(event).startswith("draw") and event_text(event).islower():
                    found["contracts"].append(event_text(event))
                elif event_text(event).startswith("roll"):
                    found[mover].append(event_text(event))
        return found

    one, other = luck_of(1), luck_of(0.8)
    assert one["contracts"][:4] == other["contracts"][:4]
    assert len(set(one["contracts"][:4])) == 4
    assert (one[1][0], one[2][0]) == (other[1][0], other[2][0])


def test_the_core_deals_a_whole_table():
    for players in Glass.seat_counts:
        rules = usual(players)
        nobles, contracts = rules.rows(rules.opening(players))
        assert min(nobles + contracts) >= 0
        assert rules.to_act(rules.opening(players)) == 0


def test_random_playouts_stop_at_the_round_limit():
    stuck = table(contracts="-" + ",-" * 8, nobles="-,-,-", p1="99r/-/0/-")
    moves = stuck._game.rules.playouts(stuck._state, 1, 1)
    assert 200 * 2 <= moves <= 200 * 3


@pytest.mark.parametrize(
    ("fields", "move"),
    [
        ({"p1": "1r1s/-/0/1,2,3", "dice": "1r2g"}, "take"),
        ({"p1": "1r1s/2R/2/1", "dice": "3g"}, "reroll"),
        ({"p1": "2r1s/-/0/1,2,3", "dice": "taken"}, "complete 2r1s"),
        ({"p1": "2r1s/3R2N/1/1,2,3", "dice": "taken"}, "befriend 3R2N"),
        ({"p1": "2g/-/0/1,2,3", "p2": "-/3R/2/-", "dice": "taken"}, "bribe 3R"),
        ({"p1": "2r1s1g/-/0/1", "nobles": "3R,3N,x", "owes": 1}, "pay g"),
        ({"p1": "2r3d/1R/0/2,3"}, "bid 2r3d"),
    ],
)
def test_greedy_finds_the_plain_move(fields, move):
    assert greedy(table(**fields), 1) == move


def test_greedy_wins_solo_games_less_often_as_they_get_harder():
    rates = []
    for level in ("easy", "normal", "hard"):
        rules = usual(1, level)
        ends = (list(states(rules, seed, greed=1))[-1] for seed in range(150))
        rates.append(sum(rules.standing(end)[0] for end in ends) / 150)
    assert 0.7 > rates[0] > rates[1] > rates[2] > 0.08


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
def test_a_win_two_actions_away_is_proved(searcher):
    position = solo(p1="2r1s/2R/3/1,2,3", dice="taken", round=11)
    analysis = solver.analyse(position, nodes=20_000, searcher=searcher).to_dict()
    assert (analysis["best"], analysis["moves"][0]["proven"]) == ("complete 2r1s", "win")


def test_the_core_refuses_a_table_that_it_cannot_hold():
    rules = usual(2)
    nobles, contracts = rules.rows(rules.opening(1))
    seat = materials, experience, fame, bids = rules.holdings(rules.opening(1))[0]
    good = {"nobles": nobles, "contracts": contracts, "seats": [seat, seat], "mover": 1, "round": 1}
    good |= {"noble_deck": [], "bribed": [], "contract_deck": []}
    assert rules.rows(rules.pack(**good)) == (nobles, contracts)
    for fault in (
        {"nobles": [99, 0, 1]},
        {"contracts": contracts[1:]},
        {"contracts": [core.WAITING] * 9},
        {"seats": [(materials, experience, fame, [21]), seat]},
        {"seats": [((100,) * 6, experience, fame, bids), seat]},
        {"mover": 3},
        {"phase": "paying", "owes": 2},
    ):
        with pytest.raises(ValueError, match="cannot hold"):
            rules.pack(**good | fault)


def test_the_core_lets_a_deck_run_out_only_when_a_real_one_could():
    drawing = {"nobles": "x,3R2N,3R"}
    unlisted = {"p1": "-/2R/0/-"}
    for position in (
        table(**unlisted),
        table(**drawing),
        table(**drawing, **unlisted, bribed="3N"),
    ):
        with pytest.raises(ValueError, match="not legal"):
            position._game.rules.after(position._state, (core.RUN_OUT,))
