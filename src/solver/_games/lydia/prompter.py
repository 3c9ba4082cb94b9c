"""The short forms and menus of Lions of Lydia, and the questions about a real table."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import Any

from solver._errors import NotationError
from solver._games.game import Steps
from solver._games.lydia.board import COLOURS, Card, mover_of
from solver._games.lydia.game import Lydia
from solver._games.lydia.moves import FORMS, NEEDS_OPERAND, VERBS, matching_moves, spell_operand
from solver._games.lydia.notation import SIDE_FIELDS, spell_cards
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import (
    GATE_ALPHABET,
    GOODS_ALPHABET,
    LETTERS,
    MERCHANT_ALPHABET,
    Alphabet,
    in_prose,
    spell_card,
    spell_goods,
)
from solver._games.prompter import Asker, Prompter, Question, as_typed, items, seat_names
from solver._text import listing

_PREPOSITIONS = ("pay", "copy", "from")  # each joins the words on either side into one move
# An unfinished move, such as `buy rrb pay`.
_ENDS_IN_PREPOSITION = re.compile(rf"^(\S+ \S+) (?:{'|'.join(_PREPOSITIONS)})$")


class LydiaPrompter(Prompter):
    game: Lydia

    short_forms = "A move's last word will do: `g` for a gate, `f` for the fountain."
    table_intro = (
        f"Merchants: {MERCHANT_ALPHABET.key()}. Cards go by their names in the component set."
    )
    dealt_fields = ("phase", "drawn", "fountain")

    verbs = VERBS
    continuation_verbs = _PREPOSITIONS
    notation_pattern = re.compile(r"\d\d?|[fi]|(?:\d?[rbugylc]){1,4}")

    def __init__(self, game: Lydia, *interfaces: Any) -> None:
        super().__init__(game, *interfaces)
        self.names = {*MERCHANT_ALPHABET.names, "fountain", *game.box.numbers}

    # Entering moves.

    def prompt(self, state: bytes) -> str:
        """The choices, with each gate's income."""
        moves = (self.game.parts(state, steps) for steps in self.menu(state))
        return "; ".join(
            f"{action} {', '.join(map(_operand_and_income, group))}".strip()
            for action, group in groupby(moves, lambda move: move.action)
        )

    def menu(self, state: bytes) -> list[Steps]:
        moves = super().menu(state)
        return [steps for steps in moves if not self.game.parts(state, steps).extra_coins]

    def clauses(self, text: str) -> list[str]:
        """A whole turn fits a line, as `draw r place g take b` or just `r g b`."""
        clauses: list[list[str]] = []
        for segment in text.replace(",", ";").split(";"):
            for index, word in enumerate(segment.split()):
                if index and _continues(clauses[-1], word):
                    clauses[-1].append(word)
                else:
                    clauses.append([word])
        return [" ".join(words) for words in clauses]

    def expand(self, state: bytes, text: str) -> str:
        word = text.partition(" ")[0]
        if word in VERBS:
            return text
        board = self.game.board(state)
        if board.phase == "shop" and word in self.game.box.numbers:
            owned = any(card.name == word for card in mover_of(board).cards)
            return f"{'develop' if owned else 'buy'} {text}"
        if board.phase == "bonus" and word == "i":
            return "influence"
        actions = [action for action in FORMS.get(board.phase, ()) if action in NEEDS_OPERAND]
        return f"{actions[0]} {text}" if len(actions) == 1 else text

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        """Asks how to pay, if there is a choice and someone to ask."""
        moves = self._matching(state, text)
        cards = {move.card.name for move in moves.values() if move.card}
        if len(cards) != 1 or len(moves) == 1 or not asker.interactive:
            return super().finish(state, text, asker)
        payments = [spell_goods(move.payment) for move in moves.values()]
        return list(moves)[asker.choose("Pay with", payments, "1")]

    def completions(self, state: bytes, text: str) -> list[Steps]:
        return list(self._matching(state, text))

    def _matching(self, state: bytes, text: str) -> dict[Steps, Parts]:
        return matching_moves(self.game, state, _ENDS_IN_PREPOSITION.sub(r"\1", text))[1]

    # Following a real table. Each reader of an answer gives its spelling, and what to echo.

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        prompt = f"Merchants at the {listing(COLOURS)} gates, as `b g y r`"
        questions = [Question("gates", prompt, _read_gates)]
        for side, field in enumerate(SIDE_FIELDS, 1):
            questions.append(Question(field, f"Cards on side {side}", self._read_market_cards))
        if "croesus" in self.game.option_names:
            questions.append(Question("king", "The king's gate", partial(_read_one, GATE_ALPHABET)))
        if begun:
            return questions + self._midgame_questions()
        for field, player in seat_names(self.game.rules.seats):
            questions.append(Question(field, f"Board colour of {player}", self._read_board_colour))
        return questions

    def _midgame_questions(self) -> list[Question]:
        seats, top = self.game.rules.seats, len(self.game.box.track) - 1
        merchants = partial(_read_several, MERCHANT_ALPHABET)
        goods = partial(_read_several, GOODS_ALPHABET)
        questions = [Question("fountain", "Merchants at the fountain", merchants)]
        for field, player in seat_names(seats):
            questions += [
                Question(field, f"Bag of {player}, all four", merchants),
                Question(field, f"Goods of {field}, such as 2r1c", goods, "-"),
                Question.number(field, f"Influence of {field}", 0, top),
                Question(field, f"Cards of {field}, + if developed", self._read_owned_cards),
            ]
            if "courtyards" in self.game.option_names:
                merchant = partial(_read_one, MERCHANT_ALPHABET)
                questions.append(Question(field, f"Courtyard of {field}", merchant))
        return [*questions, Question.number("turn", "Seat about to draw", 1, seats)]

    def _read_market_cards(self, text: str) -> tuple[str, str]:
        return _cards_answer(map(self.game.box.read_card, items(as_typed(text)[0])))

    def _read_owned_cards(self, text: str) -> tuple[str, str]:
        return _cards_answer(map(self.game.box.read_face, items(as_typed(text)[0])))

    def _read_board_colour(self, text: str) -> tuple[str, str]:
        """The colour decides the seat's whole field in an opening."""
        if "/" in text:  # an earlier answer, offered again
            return text, ""
        colour = GATE_ALPHABET.read_one(text)
        card = next(c for c in self.game.box.cards if c.kind == "start" and c.colour == colour)
        courtyard = f"/{LETTERS[colour]}" * ("courtyards" in self.game.option_names)
        return f"rbgy/-/0/{card.name}{courtyard}", f"start card {card.name}: {card.words}"

    def draw_question(self, state: bytes) -> str:
        mover = mover_of(self.game.board(state))
        return f"p{mover.seat} draws from {MERCHANT_ALPHABET.spell(mover.bag)}"


def _operand_and_income(move: Parts) -> str:
    earns = move.action == "place" and move.income
    return spell_operand(move) + (f" (+{spell_goods(move.income)})" if earns else "")


def _continues(clause: list[str], word: str) -> bool:
    """Whether the word belongs to the move whose words so far are `clause`."""
    if clause[-1] in _PREPOSITIONS or word in _PREPOSITIONS:
        return True
    begins_move = word in VERBS and word != "gate"  # as in `place at the red gate`
    return VERBS.get(clause[0]) in NEEDS_OPERAND and not begins_move


def _cards_answer(cards: Iterable[Card]) -> tuple[str, str]:
    cards = list(cards)
    echo = (f"{spell_card(card)} costs {spell_goods(card.cost)}: {card.words}" for card in cards)
    return spell_cards(cards), "\n".join(echo)


def _read_gates(text: str) -> tuple[str, str]:
    gates = [MERCHANT_ALPHABET.spell(MERCHANT_ALPHABET.read(item)) for item in items(text)]
    if len(gates) != len(COLOURS):
        raise NotationError("gates", "give four groups, with - for an empty gate, as in `b gL - r`")
    echo = (f"{colour} gate: {letters}" for colour, letters in zip(COLOURS, gates, strict=True))
    return ",".join(gates), "\n".join(echo)


def _read_several(alphabet: Alphabet[str], text: str) -> tuple[str, str]:
    counts = alphabet.read_counts(text)
    pairs = zip(counts, alphabet.names, strict=True)
    return alphabet.spell_counts(counts), listing(f"{n} {name}" for n, name in pairs if n)


def _read_one(alphabet: Alphabet[str], text: str) -> tuple[str, str]:
    name = alphabet.read_one(text)
    return LETTERS[name], in_prose(name)
