"""What actions and observations mean."""

import pickle
import random
import re
from zlib import crc32

import numpy as np
import pytest
from env.games import (
    PLAIN,
    ROOT,
    env_of,
    every_game,
    every_variant,
    holding,
    named,
    positions,
    same,
)
from splendor.tables import position as table

import solver
from solver import IllegalMoveError, InputError
from solver.env import VERSION, Encoding

# A policy that someone has trained depends on these. A change to one needs a new VERSION.
CHECKSUMS = {1: {"splendor": "024b0c23", "lydia": "b3fc0b9e", "glass": "9713ba8e"}}

GEMS = "white", "blue", "green", "red", "black"
COLOURS = "red", "blue", "green", "yellow"
MERCHANTS = *COLOURS, "lydian", "craftsman"


def every_path(encoding, position, begun=()):
    """The actions of each whole move that the masks allow."""
    try:
        mask = encoding.mask(position, begun)
    except InputError:
        yield begun
        return
    assert mask.any()
    for action in np.flatnonzero(mask).tolist():
        yield from every_path(encoding, position, (*begun, action))


@every_variant
def test_the_masks_allow_exactly_the_legal_moves(variant):
    encoding = Encoding(positions(variant)[0])
    for position in positions(variant)[::3]:
        paths = {encoding.to_actions(move): move for move in position.moves()}
        assert sorted(paths) == sorted(every_path(encoding, position))
        assert [encoding.to_move(position, path) for path in paths] == position.moves()


def lydia_name(move):
    parts, text = move.parts, str(move)
    if parts.card is None:
        return text
    if move.position.board.phase == "bonus":
        return f"{text} free"
    paid = "".join(f"{count}{good[0]}" for good, count in parts.payment.items() if count)
    return f"pay {paid or '-'} for {parts.card.name}"


def glass_name(move):
    parts, board = move.parts, move.position.board
    if parts.action == "move":
        worker = sorted(board.players[move.seat - 1].bids).index(parts.from_slot) + 1
        return f"move worker {worker} to {parts.slot}"
    if parts.action == "pay":
        return f"pay material {list(parts.payment.values()).index(1) + 1}"
    return f"{parts.action} {parts.slot or ''}".strip()


def splendor_name(move):
    parts = move.parts
    if parts.action in ("take", "pass"):
        return " ".join(str(move).split()[: 1 + (parts.action == "take")])
    place = {"deck": f"L{parts.level}", "market": f"{parts.level}.{parts.slot}"}
    return f"{parts.action} {place.get(parts.source, f'r.{parts.slot}')}"


@every_variant
def test_an_action_does_what_its_name_says(variant):
    name_of = {"splendor": splendor_name, "lydia": lydia_name, "glass": glass_name}[variant[0]]
    encoding = Encoding(positions(variant)[0])
    assert len(set(encoding.actions)) == len(encoding.actions)
    for move in (move for position in positions(variant) for move in position.moves()):
        assert encoding.actions[encoding.to_actions(move)[0]] == name_of(move)


@pytest.mark.parametrize(
    ("fields", "move", "names"),
    [
        ({"p1": "3w3u3g/-/0/-"}, "take urk return wk", ["take urk", "return w", "return k"]),
        ({"p1": "3k2y/-/0/3k"}, "buy 3k pay 2k1y", ["buy r.1", "gold for k", "paid"]),
        ({"p1": "3k2y/-/0/3k"}, "buy 3k", ["buy r.1", "paid"]),
        (
            {"p1": "-/4w4u4g/0/-", "nobles": "4w4u,4r4k,4u4g"},
            "take wug noble 4w4u",
            ["take wug", "noble 3"],
        ),
    ],
)
def test_returns_extra_gold_and_nobles_are_actions_of_their_own(fields, move, names):
    position = table(L1="3w,3u,3g,3r", **fields)
    encoding = Encoding(position)
    actions = encoding.to_actions(position.parse_move(move))
    assert [encoding.actions[action] for action in actions] == names


def one_hot(value, values):
    return [value == each for each in values]


def padded(rows, length, width):
    return rows + [[0] * width] * (length - len(rows))


def splendor_blocks(board, players, encoding):
    def row(card, buyer, level=None, hidden=False):
        face, short = [0] * 11, 0
        if card:
            face = [*(card.cost[gem] for gem in GEMS), *one_hot(card.bonus, GEMS), card.points]
            lacks = [card.cost[gem] - buyer.tokens[gem] - buyer.bonuses[gem] for gem in GEMS]
            short = max(sum(max(lack, 0) for lack in lacks) - buyer.tokens.gold, 0)
        return [*face, *one_hot(card.level if card else level, (1, 2, 3)), hidden, short]

    market = [card for level in board.market for card in level]
    held = [held.card for player in players for held in player.reserved]
    seen = {card.name for card in (*market, *held, *board.gone) if card}
    return {
        "market": [row(card, players[0]) for card in market],
        "reserved": [
            padded([row(r.card, p, r.level, r.hidden) for r in p.reserved], 3, 16) for p in players
        ],
        "nobles": padded(
            sorted([noble.needs[gem] for gem in GEMS] for noble in board.nobles), 5, 5
        ),
        "tokens": [list(p.tokens.values()) for p in players],
        "bonuses": [[p.bonuses[gem] for gem in GEMS] for p in players],
        "points": [p.points for p in players],
        "bank": list(board.bank.values()),
        "decks": list(board.decks),
        "unseen": [name not in seen for name in encoding.cards["unseen"]],
        "phase": [1, 0, 0, 0],
        "paid": [0] * 5,
        "lowest": [0],
        "passes": [board.passes],
    }


def lydia_blocks(board, players, encoding, copied):
    def cards(group):
        found = {card.name: 1 + card.developed for card in group}
        return [found.get(name, 0) for name in encoding.cards["cards"]]

    def merchants(group):
        return [group.count(merchant) for merchant in MERCHANTS]

    phases = "swap", "place", "tribute", "king", "bonus", "convert", "shop", "take"
    return {
        "market": [cards(side) for side in board.market],
        "cards": [cards(p.cards) for p in players],
        "places": [*(merchants(gate.merchants) for gate in board.gates), merchants(board.fountain)],
        "bag": [merchants(p.bag) for p in players],
        "goods": [list(p.goods.values()) for p in players],
        "influence": [p.influence for p in players],
        "courtyard": [one_hot(p.courtyard, MERCHANTS) for p in players],
        "points": [p.points for p in players],
        "trigger": [p.seat == board.trigger for p in players],
        "phase": one_hot(board.phase, phases),
        "drawn": one_hot(board.drawn, MERCHANTS),
        "gate": one_hot(board.gate, COLOURS),
        "copied": one_hot(copied, "rbgyL"),
        "bonuses": [board.bonuses],
        "side": one_hot(board.side, (1, 2, 3, 4)),
        "king": [gate.king for gate in board.gates],
        "round": [board.round],
    }


def glass_blocks(board, players):
    materials, kinds = len(board.materials), len(board.experience)
    slots = range(1, len(board.contracts) + 1)
    return {
        "contracts": [
            [*c.cost.values(), *c.experience.values()] if c else [0] * (materials + kinds)
            for c in board.contracts
        ],
        "nobles": [[*n.needs.values(), n.fame] if n else [0] * (kinds + 1) for n in board.nobles],
        "bids": [[slot in p.bids for slot in slots] for p in players],
        "materials": [list(p.materials.values()) for p in players],
        "experience": [list(p.experience.values()) for p in players],
        "fame": [p.points for p in players],
        "contract_deck": board.decks.contracts,
        "noble_deck": board.decks.nobles,
        "bribed": board.decks.bribed,
        "phase": one_hot(board.phase, ("bidding", "choosing", "acting", "paying")),
        "dice": [board.dice.count(material.name) for material in board.materials],
        "owed": [board.owes],
        "round": [board.round or 0],
    }


def field(position, name):
    return dict(word.split("=", 1) for word in str(position).split()[1:]).get(name, "")


@pytest.mark.slow
@every_variant
def test_an_observation_holds_the_board_as_that_seat_sees_it(variant):
    encoding, seats = Encoding(positions(variant)[0]), range(1, variant[1] + 1)
    for number, position in enumerate(positions(variant)):
        seat = seats[number % len(seats)]
        board = position.view(seat).board
        players = board.players[seat - 1 :] + board.players[: seat - 1]
        blocks = encoding.split(encoding.observation(position, seat=seat))
        if position.game == "splendor":
            expected = splendor_blocks(board, players, encoding)
        elif position.game == "lydia":
            expected = lydia_blocks(board, players, encoding, field(position, "copy"))
        else:
            expected = glass_blocks(board, players)
            bribed = np.repeat(encoding.cards["bribed"], blocks["bribed"]).tolist()
            assert sorted(bribed) == sorted(filter(None, field(position, "bribed").split(",")))
            blocks |= {pile: blocks[pile].sum() for pile in encoding.cards}
        expected["seat"] = one_hot(seat, seats)
        expected["turn"] = [player.seat == board.mover for player in players]
        assert {name: block.tolist() for name, block in blocks.items()} == expected


def test_an_observation_shows_a_move_under_way():
    position = table(L1="3w,3u,3g,3r", p1="4w3k3y/-/0/3k")
    env = holding(position)

    def after(*names):
        blocks = env.encoding.split(env.encoding.observation(position, named(env, *names)))
        return [blocks[name].tolist() for name in ("phase", "paid", "lowest")]

    assert after("buy r.1", "gold for k") == [[0, 1, 0, 0], [0, 0, 0, 0, 2], [4]]
    assert after("take ugr", "return u") == [[0, 0, 1, 0], [0] * 5, [1]]


def with_other_hidden_cards(position, rng):
    """Each card that the mover has not seen gives way to another of its deck."""
    text, view = str(position), position.view(position.turn)
    encoding = Encoding(position)
    unseen = np.flatnonzero(encoding.split(encoding.observation(view))["unseen"]).tolist()
    rng.shuffle(unseen)
    rivals = [player for player in position.board.players if player.seat != position.turn]
    for held in (held for rival in rivals for held in rival.reserved if held.hidden):
        card = next(card for card in unseen if 1 + (card >= 40) + (card >= 70) == held.level)
        unseen.remove(card)
        text = re.sub(rf"h{held.card.name}\b", f"H{encoding.cards['unseen'][card]}", text)
    return solver.parse(text)


@pytest.mark.parametrize("variant", PLAIN[:3], ids=lambda variant: variant[1])
def test_changing_a_hidden_card_never_changes_what_the_mover_gets(variant):
    rng, env, changed = random.Random(1), env_of(variant, 3), 0
    for position in positions(variant):
        other = with_other_hidden_cards(position, rng)
        changed += other != position
        for index, each in enumerate([position, other, position.view(position.turn)]):
            env.set_position(index, each)
        first, *rest = zip(*env.observe(), strict=True)
        assert same(rest, [first, first])
    assert changed >= 15


def test_only_its_owner_sees_a_blind_reserve():
    env = holding(table(), 30)
    rival = env.step(named(env, "reserve L2") * 30).observation
    owner = env.step(named(env, "take wug") * 30).observation
    assert len(np.unique(rival, axis=0)) == 1
    assert len(np.unique(owner, axis=0)) > 10


def test_the_order_of_the_nobles_does_not_show():
    one, other = table(nobles="4w4u,4r4k,4u4g"), table(nobles="4r4k,4u4g,4w4u")
    assert np.array_equal(Encoding(one).observation(one), Encoding(one).observation(other))


@every_game
def test_a_version_keeps_its_meaning(game):
    checksum = 0
    for variant in (variant for variant in PLAIN if variant[0] == game):
        position, rng = solver.new(game, variant[1], 1), random.Random(1)
        encoding = Encoding(position)
        checksum = crc32(repr((encoding.actions, encoding.blocks)).encode(), checksum)
        for _ in range(50):
            if position.turn:
                checksum = crc32(encoding.observation(position), checksum)
                checksum = crc32(encoding.mask(position), checksum)
                position = position.play(rng.choice(sorted(position.moves(), key=str)), rng)
    assert (encoding.version, f"{checksum:08x}") == (VERSION, CHECKSUMS[VERSION][game])


@every_game
def test_the_manual_lists_every_block_and_gives_the_sizes(game):
    info = solver.game_info(game)
    section = (ROOT / "docs" / "env.md").read_text("utf-8").split(f"## {info.title}\n")[1]
    section = section.split("\n## ")[0]
    encodings = [Encoding(solver.new(game, players, 1)) for players in info.players]
    rows = re.findall(r"^\| (`.*?) \|", section, re.M)
    assert [*re.findall(r"`(\w+)`", "".join(rows)), "seat", "turn"] == list(encodings[0].blocks)
    stated = re.search(r"(\d+) actions, and an observation of (.*?) bytes", section, re.S)
    assert {len(encoding.actions) for encoding in encodings} == {int(stated[1])}
    assert re.findall(r"\d+", stated[2]) == [str(encoding.size) for encoding in encodings]
    for number, name in re.findall(r"^\| (\d+)[^|]*\| `(.*?)`", section, re.M):
        assert encodings[0].actions[int(number)] == name


@every_game
def test_a_policy_plays_a_match_through_its_encoding(game):
    encoding, rng = pickle.loads(pickle.dumps(Encoding(solver.new(game)))), np.random.default_rng(1)

    def policy(observation, mask):
        assert observation.shape == (encoding.size,)
        return rng.choice(np.flatnonzero(mask))

    def bot(position):
        return encoding.choose(position, policy)

    result = solver.match(bot, "greedy", game=game, games=2, seed=1).to_dict()
    assert (result["games"], result["forfeits"]) == (2, 0)


def test_actions_that_are_not_one_move_are_refused():
    position = table(p1="3w3u3g/-/0/-")
    env = holding(position)
    for names, error, cause in [
        ([], InputError, "needs another action"),
        (["take urk", "return w"], InputError, "needs another action"),
        (["reserve L1", "take wug"], InputError, "complete before action 6"),
        (["take urk", "return y"], IllegalMoveError, r"66 \(return y\) is not legal"),
    ]:
        with pytest.raises(error, match=cause):
            env.encoding.to_move(position, named(env, *names))
    with pytest.raises(InputError, match="chance makes"):
        env.encoding.to_actions(position.play("reserve 1.1").moves()[0])
    with pytest.raises(InputError, match="give a Move"):
        env.encoding.to_actions("take wug")
    with pytest.raises(InputError, match="give rows of 451"):
        env.encoding.split(np.zeros(450))
