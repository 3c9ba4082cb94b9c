"""Input is forgiving, output has one spelling, and every refusal names its field and cause."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from splendor.tables import position, rest_of_deck, text

import solver
from solver._model.position import event_text, play_events

CLEAN = text(p1="2w1y/1u/0/7k", p2="1w1g1r/-/0/h2,h5r", gone="1w2k", rules="fewer,cap")
RICH = {"p1": "2w3r3k2y/3w3u2g3k/0/7k", "p2": "4u/-/0/7r", "nobles": "4r4k,3w3u3g"}

FORGIVEN = {
    "upper case": CLEAN.upper(),
    "fields reversed": " ".join(reversed(CLEAN.split())),
    "no name": CLEAN.removeprefix("splendor "),
    "line breaks": CLEAN.replace(" ", "\r\n"),
    "continued lines": CLEAN.replace(" ", " \\\n  "),
    "wrapped in a card": CLEAN.replace("3w5u3g3k", "3w5u\n3g3k"),
    "broken after commas": CLEAN.replace(",", ",\n"),
    "tabs": CLEAN.replace(" ", "\t"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "byte-order mark": "\ufeff" + CLEAN,
    "quotes": f' "{CLEAN}"\n',
    "curly quotes": f"\u201c{CLEAN}\u201d",
    "colour codes": f"\x1b[1;32m{CLEAN}\x1b[0m",
    "backticks": f"`{CLEAN}`",
    "long dash": CLEAN.replace("-", "\u2013"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around =": CLEAN.replace("=", " = "),
    "spaces around /": CLEAN.replace("/", " / "),
    "commas between fields": "splendor " + CLEAN[9:].replace(" ", ", "),
    "colours in any order": CLEAN.replace("3w7k", "7k3w").replace("2w1y", "1y2w"),
    "ones left out": CLEAN.replace("1w2u1g1r", "w2ugr").replace("1w1g1r", "wgr"),
    "faces": CLEAN.replace("3w7k", "w5:3w7k").replace("h5r", "hw2:5r"),
    "defaults given": CLEAN + " passes=0 target=15",
    "rules reversed": CLEAN.replace("fewer,cap", "cap,fewer"),
}


@pytest.mark.parametrize("form", FORGIVEN)
def test_a_forgiven_position_reads_as_the_clean_one(form, command, tmp_path):
    assert str(solver.parse(FORGIVEN[form])) == CLEAN
    assert command("apply", FORGIVEN[form]).stdout == CLEAN + "\n"
    (tmp_path / "saved.txt").write_bytes(FORGIVEN[form].encode("utf-16"))
    assert command("apply", tmp_path / "saved.txt").stdout == CLEAN + "\n"


def test_gone_prints_in_the_order_of_the_card_list():
    assert str(position(gone="7k,1w2k,2r1k")).endswith("gone=2r1k,1w2k,7k")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"p1": "2b/-/0/-"}, "p1: b in '2b' could be blue or black"),
        ({"p1": "-/-/0/k7"}, "p1: a count stands before its letter: 7k"),
        ({"p1": "2w3w/-/0/-"}, "p1: '2w3w' counts white twice"),
        ({"p1": "2q/-/0/-"}, "p1: 'q' names no gem"),
        ({"L3": "7g3r,3w5u3g3k,7w,3w8k"}, "L3: no card costs 3w8k; did you mean 3w7k (white, 5"),
        ({"L3": "7g3r,3w5u3g3k,7w,5r"}, "L3: 5r (white, 2 points) is a level-2 card"),
        ({"L3": "7g3r,3w5u3g3k,7w,u5:3w7k"}, "has the face w5:3w7k"),
        ({"L3": "7g3r,3w5u3g3k,7w,w4:3w7k"}, "has the face w5:3w7k"),
        ({"L3": "7g3r,7w,3w7k"}, "L3: a row has 4 slots, not 3"),
        ({"L3": "7g3r,,7w,3w7k"}, "L3: a card is missing"),
        ({"L3": "7g3r,7w,7w,3w7k"}, "L3: 7w (blue, 4 points) is listed twice"),
        ({"p2": "-/-/0/h7w"}, "p2: 7w (blue, 4 points) is listed in L3 too"),
        ({"gone": "3k"}, "gone: 3k (blue, 0 points) is listed in L1 too"),
        ({"L3": "x,7k,7w,3w7k", "L1": "x,3k,3r,3w"}, "L3, L1: only one slot can wait"),
        ({"L3": "x,-,7w,3w7k"}, "L3: x waits for a draw, but this deck is empty"),
        ({"gone": rest_of_deck(3), "p2": "-/-/0/h3"}, "p2: an unknown level-3 card, but"),
        ({"p1": "-/-/0/h4"}, "p1: an unknown card is h1, h2 or h3"),
        (
            {"p1": "3w/-/0/-", "p2": "2w/-/0/-"},
            "p1, p2: 5 white tokens, and a game for 2 has only 4",
        ),
        ({"p2": "6y/-/0/-"}, "p2: 6 gold tokens"),
        ({"p1": "4w4u3g/-/0/-"}, "p1: 11 tokens, and a hand holds 10"),
        ({"p1": "256w/-/0/-"}, "p1: '256w' is more white than the box holds"),
        ({"p1": "-/-/0/7k,7r,7u,7g"}, "p1: 4 reserved cards"),
        ({"p1": "-/1y/0/-"}, "p1: no card gives a gold bonus"),
        ({"p1": "-/19w/0/-"}, "p1: 19 white bonuses"),
        ({"p1": "-/-/-1/-"}, "p1: points: give a whole number"),
        ({"p1": "-/-/120/-"}, "p1: points: give a whole number"),
        ({"p2": "-/-/119/-", "turn": 2}, "p2: with 119 points the game would have ended"),
        ({"p1": "-/-/0"}, "p1: a seat is tokens/bonuses/points/reserved"),
        ({"p2": None}, "p2: missing"),
        ({"p4": "-/-/0/-"}, "p3: missing"),
        ({"p5": "-/-/0/-"}, "p5: Splendor seats 2 to 4"),
        ({"nobles": "4w4u,4w4u"}, "nobles: 4w4u is listed twice"),
        ({"nobles": "4w4u,4r4k,4g4r,4u4g"}, "nobles: 4 nobles, and a game for 2 starts with 3"),
        ({"nobles": "4w4y"}, "nobles: no noble could ask for '4w4y'"),
        ({"noble": "4w4u"}, "noble: a Splendor position has no such field; did you mean nobles?"),
        ({"turn": 3}, "turn: give a whole number from 1 to 2"),
        ({"turn": "1 turn=2"}, "turn: the field is given twice"),
        ({"turn": "1 2"}, "turn: '2' stands loose"),
        ({"passes": 3}, "passes: give a whole number from 0 to 2"),
        ({"target": 0}, "target: give a whole number"),
        ({"rules": "fewr"}, "rules: Splendor has no house rule 'fewr'"),
        ({"gone": "3k," * 7000}, "the limit is 20,000"),
    ],
)
def test_an_impossible_position_is_refused(fields, message):
    with pytest.raises(solver.NotationError, match=re.escape(message)):
        position(**fields)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("TAKE GUW", "take wug"),
        ("take white, blue, green", "take wug"),
        ("take a diamond, a sapphire and an emerald.", "take wug"),
        ("take w u g", "take wug"),
        ("take 1w1u1g", "take wug"),
        ("take 2 rubies", "take rr"),
        ("take two red tokens", "take rr"),
        ("take 2r", "take rr"),
        ("'take\u00a0rr'", "take rr"),
        ("reserve deck 2", "reserve L2"),
        ("reserve 3.4", "reserve 3w7k"),
        ("reserve 7 black 3 white", "reserve 3w7k"),
        ("reserve W5:7k3w, then draw 7k", "reserve 3w7k draw 7k"),
    ],
)
def test_a_forgiven_move_reads_as_the_clean_one(typed, clean):
    assert " ".join(map(event_text, play_events(position(), typed, None)[1].events)) == clean


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("buy 3r pay 3r noble 3w3u3g", "buy 3r"),
        ("buy 3k pay -", "buy 3k"),
        ("buy r.1", "buy 7k"),
        ("buy 7k pay 2 gold and 2 black", "buy 7k pay 2k2y"),
        ("buy 3r noble 3g3u3w pay yrr", "buy 3r pay 2r1y"),
        ("take gg, then return black and gold", "take gg return ky"),
        ("take gg return 2k", "take gg return kk"),
        ("reserve l2 draw 5r return y", "reserve L2 return y draw 5r"),
    ],
)
def test_a_forgiven_clause_reads_as_the_clean_one(typed, clean):
    assert " ".join(map(event_text, play_events(position(**RICH), typed, None)[1].events)) == clean


@pytest.mark.parametrize(
    ("fields", "move", "message"),
    [
        ({}, "take wu", "the bank has 5 colours, so take three different gems"),
        ({}, "take wugr", "three different gems or two of one colour"),
        ({}, "take wwu", "three different gems or two of one colour"),
        ({}, "take wuy", "gold is never taken"),
        ({"p2": "1r/-/0/-"}, "take rr", "two red need a pile of at least 4, and it holds 3"),
        (RICH, "take wug", "the bank has no blue left"),
        (RICH, "take gg", "so return exactly 2, as in `take gg return ww`"),
        (RICH, "take gg return w", "so return exactly 2"),
        (RICH, "take gg return uu", "cannot return 2 blue"),
        ({}, "take wug return w", "only from a hand of more than 10"),
        (RICH | {"rules": "cap"}, "take gg return ww", "with rules=cap a take may not pass 10"),
        ({}, "take wug buy 3k", "a turn is one action"),
        ({}, "take wug pay 1y", "only a card that is bought is paid for"),
        ({}, "reserve 7k", "7k (white, 4 points) is not on the table"),
        ({"p1": "-/-/0/7k,7r,7u"}, "reserve L1", "already holds 3 reserved cards"),
        ({"L3": "-,-,-,-"}, "reserve L3", "deck 3 is empty"),
        ({"L3": "-,-,-,-"}, "reserve 3.1", "there is no card at 3.1"),
        (RICH, "buy 7r", "is reserved by p2"),
        (RICH, "buy 7g3r", "still needs 5 green, and gold covers only 2"),
        (RICH, "buy 3r pay 1y", "3r costs 3 red, not 1 gold"),
        (RICH, "buy 3r pay 2w1y", "3r costs 3 red"),
        (RICH, "buy 3r pay 3y", "1 gold short"),
        (RICH, "buy 3r noble 4r4k", "visits only a player with those bonuses"),
        (RICH, "buy 3r noble 4w4u", "not among the nobles"),
        ({"p1": "-/3w3u3g3k/0/-"}, "take rr", "add `noble 3w3u3k` or `noble 3w3u3g`"),
        ({}, "pass", "only when nothing else is legal"),
        ({}, "draw 7k", "no slot waits"),
        ({}, "take wug draw 7k", "no slot waits"),
        ({}, "reserve 7w draw 7k draw 7r", "no slot waits"),
        ({}, "reserve 7w draw 5r", "this draw is from deck 3"),
        ({}, "reserve 7w draw 3w7k", "is face up in L3"),
        ({}, "reserve 7w draw 7w", "is reserved by p1"),
        ({}, "reserve 7w draw -", "it still holds 16 cards"),
        ({}, "reserve L2 draw 7k", "this draw is from deck 2"),
        ({}, "reserve L2 draw -", "a blind reserve needs a card"),
        ({"L3": "x,7k,7w,3w7k"}, "take wug", "L3 waits for a card"),
        ({"p1": "-/-/15/-"}, "take wug", "the game is over"),
    ],
)
def test_an_illegal_move_teaches_the_rule(fields, move, message):
    with pytest.raises(solver.IllegalMoveError, match=re.escape(message)):
        position(**fields).play(move)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("", "it is empty"),
        ("tkae wug", "did you mean take?"),
        ("take", "name the gems"),
        ("take wub", "blue or black"),
        ("take whte blue green", "did you mean white?"),
        ("buy k7", "7k"),
        ("buy 3w8k", "did you mean 3w7k"),
        ("buy h2", "name it by its cost"),
        ("reserve L4", "the decks are L1, L2 and L3"),
        ("reserve", "name a card"),
        ("return w", "comes after the action"),
        ("take wug return w return u", "given twice"),
    ],
)
def test_a_malformed_move_is_explained(move, message):
    with pytest.raises(solver.NotationError, match=re.escape(message)):
        position().play(move)


def test_words_say_what_a_move_gives_and_costs():
    words = {str(move): move.words for move in position(**RICH).moves()}
    assert words["take gg return kk"] == "take 2 green, then return 2 black"
    assert words["buy 7k"] == "buy 7k (white, 4 points) for 3 black and 1 gold"
    assert words["buy 3r"] == "buy 3r (green, 0 points) for 3 red, and receive noble 3w3u3g"


SCRAPS = st.sampled_from(
    [*"wugrkybhx0123459,/=-: \n", "", "18", "h2", "7k", "p3=-/-/0/-", "\u0663"]
)
WORDS = st.sampled_from(
    [
        "take",
        "buy",
        "reserve",
        "pass",
        "pay",
        "return",
        "noble",
        "draw",
        "-",
        "2",
        "two",
        "and",
        "wug",
        "gg",
        "y",
        "kk",
        "3r",
        "7k",
        "5r",
        "h2",
        "l2",
        "l0",
        "r.1",
        "r.3",
        "1.4",
        "2k2y",
        "3w3u3g",
        "w4:7k",
        ":",
        "red",
    ]
)


def usable(found):
    """Whatever is accepted can be printed, drawn and played on."""
    assert solver.parse(str(found)) == found
    assert found.diagram()
    for move in found.moves()[:3]:
        assert solver.parse(str(found.play(move))) == found.play(move)


@given(st.lists(st.tuples(st.integers(8, len(CLEAN)), st.integers(0, 2), SCRAPS), max_size=3))
def test_a_damaged_position_is_refused_or_usable(edits):
    damaged = CLEAN
    for at, cut, scrap in edits:
        damaged = damaged[:at] + scrap + damaged[at + cut :]
    try:
        found = solver.parse(damaged)
    except solver.NotationError as error:
        assert re.match(r"\S.*: \S", str(error))
    else:
        usable(found)


@given(st.sampled_from(["take", "buy", "reserve", ""]), st.lists(WORDS, max_size=5))
def test_any_string_of_words_is_refused_or_played(verb, words):
    try:
        after = position(**RICH | {"p1": "2w3r3k2y/3w3u2g3k/0/7k,h2"}).play(
            " ".join([verb, *words])
        )
    except solver.InputError as error:
        assert re.match(r"\w+: \S", str(error))
    else:
        usable(after)


@given(st.binary().map(lambda noise: noise.decode("utf-16", "replace")))
def test_arbitrary_text_is_no_position(noise):
    with pytest.raises(solver.InputError):
        solver.parse(noise)
