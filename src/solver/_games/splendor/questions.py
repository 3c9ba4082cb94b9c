"""Asks for a real table, and echoes each card's face so that a slip shows."""

from contextlib import suppress
from functools import partial

from solver._core.games.splendor import HIDDEN
from solver._errors import InputError, NotationError
from solver._games.prompter import Question, items, number_question, seat_names
from solver._games.splendor import notation
from solver._games.splendor.cards import CARDS, NAMES, NOBLES, card_words, read_card, read_noble
from solver._games.splendor.gems import KEY, counted, in_words, read_gems
from solver._games.splendor.table import UNKNOWN_CARD, Table, Variant

_EXAMPLES = ("3k 1w2u1g1r 2u2g1k 3r", "5r3k 5u3g 3w3g2k 5g", "7g3r 3w5u3g3k 7w 3w7k")
PREFACE = f"Name each card by its cost, as in `{_EXAMPLES[2]}`.\nGems: {KEY}."


def board_questions() -> list[Question]:
    rows = [
        Question(f"l{level + 1}", f"Level {level + 1}, four cards", partial(_read_row, level))
        for level in (2, 1, 0)
    ]
    return [*rows, Question("nobles", "Nobles on the table, such as 4w4u", read_nobles)]


def midgame_questions(seats: int) -> list[Question]:
    questions = []
    for name, who in seat_names(seats):
        gems, hand = partial(_read_gems, name), partial(_read_hand, name)
        questions += [
            Question(name, f"Tokens of {who}, such as 2w1k1y", gems, "-"),
            Question(name, f"Cards of {name} by colour, such as 2u1g", gems, "-"),
            number_question(name, f"Points of {name}, with nobles", 0, notation.MOST_POINTS),
            Question(name, f"Reserved by {name} (h2 is an unseen level 2)", hand, "-"),
        ]
    return [
        *questions,
        number_question("turn", "Seat to move", 1, seats),
        Question("gone", "Cards bought so far (optional; sharpens the odds)", _read_gone, "-"),
    ]


def _faces(cards: list[int]) -> str:
    return "\n".join(card_words(card) for card in cards)


def _read_row(level: int, text: str) -> tuple[str, str]:
    if len(items(text)) != 4:
        raise NotationError(
            f"L{level + 1}",
            f"give four costs, such as `{_EXAMPLES[level]}`, with - for an empty slot",
        )
    slots = notation.read_row(",".join(items(text)), level)
    cards = [slot for slot in slots if slot < len(CARDS)]
    if len(set(cards)) < len(cards):
        raise NotationError(f"L{level + 1}", f"{NAMES[max(cards, key=cards.count)]} is given twice")
    return ",".join(notation.SPELLING[slot] for slot in slots), _faces(cards)


def read_nobles(text: str) -> tuple[str, str]:
    if not text:
        raise NotationError(
            "nobles", "give what each asks for, such as `4w4u 3g3r3k`, or - for none"
        )
    nobles = [read_noble(item, "nobles") for item in items(text)]
    echo = [
        f"noble for {in_words(noble)}" + ("" if noble in NOBLES else " (not one of the usual ten)")
        for noble in nobles
    ]
    return ",".join(map(counted, nobles)) or "-", "\n".join(echo)


def noble_named(variant: Variant, table: Table, text: str) -> str:
    """The spelling of the noble on the table that the text names, if it names one."""
    with suppress(InputError):
        if (noble := read_noble(text, "fix")) in [variant.nobles[n] for n in table.nobles]:
            return counted(noble)
    return ""


def _read_gems(field: str, text: str) -> tuple[str, str]:
    gems = read_gems(text, field)
    return counted(gems), in_words(gems) if gems else ""


def _read_hand(field: str, text: str) -> tuple[str, str]:
    hand = notation.read_hand(items(text), field)
    names = ",".join(notation.SPELLING[held] for held in hand)
    return names or "-", _faces([held % HIDDEN for held in hand if held < UNKNOWN_CARD])


def _read_gone(text: str) -> tuple[str, str]:
    cards = [read_card(item, "gone") for item in items(text)]
    return ",".join(NAMES[card] for card in cards) or "-", _faces(cards)
