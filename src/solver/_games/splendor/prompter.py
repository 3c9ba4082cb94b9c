"""Splendor at the keyboard: short forms of moves, and questions about a move or a real table."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from solver._core.games.splendor import rules as core
from solver._errors import IllegalMoveError, InputError, NotationError
from solver._games.game import Steps
from solver._games.prompter import Asker, Fields, Prompter, Question, items, seat_names
from solver._games.splendor import moves, notation
from solver._games.splendor.board import Board, Card, buyable_cards, mover_of
from solver._games.splendor.cards import (
    CARDS_BY_NAME,
    NOBLES,
    RESERVED_BY_CODE,
    ROW_LENGTH,
    SLOTS_BY_CODE,
    card_words,
    read_card,
    read_noble,
)
from solver._games.splendor.game import Splendor, action_of, action_text
from solver._games.splendor.gems import COLOURS, LETTER_KEY, counted, in_words, read_gems
from solver._games.splendor.parts import WrittenMove

_VERB = re.compile(r"(take|reserve|buy|pass|draw)\b")
_LATER_CLAUSE = re.compile(r"\b(?=(?:pay|return|noble|draw)\b)")
_JOINER = re.compile(r"/|(?<=[a-z])-(?=[a-z])")  # as in `w/u/g` or `red-green-blue`
_INITIAL = re.compile(r"([tbr]) (.*)|([br])([123]\.[1-4])")  # as in `t wug` or `b1.2`
_VERBS_BY_INITIAL = {"t": "take", "b": "buy", "r": "reserve"}
_LABEL = re.compile(r"[123r]\.[0-9]")
_DECK = re.compile(r"l[0-9]")
_WHICH_NOBLE = "Only one noble visits this turn. Which"
_EXAMPLE_ROWS = ("3k 1w2u1g1r 2u2g1k 3r", "5r3k 5u3g 3w3g2k 5g", "7g3r 3w5u3g3k 7w 3w7k")


class SplendorPrompter(Prompter):
    game: Splendor

    short_forms = (
        "Type `wug` or `rr` to take gems, a card's label such as `1.2` to buy it, "
        "`r 1.2` to reserve it, or `L2` to reserve from a deck."
    )
    table_intro = f"Name each card by its cost, as in `{_EXAMPLE_ROWS[2]}`.\nGems: {LETTER_KEY}."
    fix_help = "`fix 2.3 5r` or `fix 6r 5r` corrects a card or noble, `fix FIELD=VALUE` a field."

    verbs = (*moves.ACTIONS, "draw", "pay", "return", "noble")
    continuation_verbs = ("draw", "pay", "return", "noble")
    names = frozenset(
        [*COLOURS, "diamond", "sapphire", "emerald", "ruby", "rubies", "onyx", "t", "b"]
    )
    notation_pattern = re.compile(r"(?:\d?[wugrky]){1,7}|[wugrklh]\d|[br]?[\dr]\.\d")
    typo_pattern = re.compile(r"(?=.{3})(?:\d?[wugrk]){0,4}\d?[a-z](?:\d?[wugrk]){0,4}")

    def menu(self, state: bytes) -> list[Steps]:
        """One move for each action. Payments, returns and nobles are asked about afterwards."""
        by_action: dict[int, Steps] = {}
        for steps in super().menu(state):
            by_action.setdefault(steps[0], steps)
        return list(by_action.values())

    def menu_text(self, state: bytes, steps: Steps) -> str:
        return action_text(steps[0])

    def expand(self, state: bytes, text: str) -> str:
        board, text = self.game.board(state), _JOINER.sub(" ", text)
        if _VERB.match(text):
            return text
        return f"draw {text}" if board.waiting else _with_verb(board, text)

    def narrow(self, state: bytes, text: str, asker: Asker) -> list[Steps]:
        game, typed = self.game, moves.read_move(self.game, state, text)
        ways = moves.matching_moves(game, state, typed)
        if not ways:
            return [self._read_with_hint(state, text, typed)]
        payments = {steps: game.parts(state, steps).payment for steps in ways}
        options = sorted(set(payments.values()), key=lambda gems: gems.counts()[::-1])
        if len(options) == 1 or typed.card is None:
            return ways
        # A script's `buy 7k` is a whole move, so its next line must not be taken for an answer.
        scripted = not asker.interactive and moves.clauses_of(text)["buy"] in CARDS_BY_NAME
        noble_open = not typed.noble and any(game.written(state, steps).noble for steps in ways)
        payment = options[0]  # the one with the least gold
        if noble_open or not scripted:
            labels = [f"{counted(gems)} ({in_words(gems)})" for gems in options]
            payment = options[asker.choose(f"Pay for {typed.card.name} with", labels, "1")]
        return [steps for steps in ways if payments[steps] == payment]

    def complete(self, state: bytes, ways: list[Steps], asker: Asker) -> Steps:
        if self._returns_differ(state, ways):
            question = self.completion_question(state, ways)
            ways = asker.ask(question, partial(self.read_completion, state, ways))
        if len(ways) == 1:
            return ways[0]
        nobles = [f"noble {name}" for name in self._noble_names(state, ways)]
        return ways[asker.choose(_WHICH_NOBLE, nobles)]

    def completion_question(self, state: bytes, ways: list[Steps]) -> str:
        if not self._returns_differ(state, ways):
            nobles = (f"{n} for {name}" for n, name in enumerate(self._noble_names(state, ways), 1))
            return f"{_WHICH_NOBLE} ({', '.join(nobles)})"
        move = self.game.parts(state, ways[0])
        held = mover_of(self.game.board(state)).tokens + move.gems
        return f"That makes {held.total} tokens ({counted(held)}). Return {move.returned.total}"

    def read_completion(self, state: bytes, ways: list[Steps], text: str) -> list[Steps]:
        game = self.game
        if _VERB.match(text):
            meant = moves.matching_moves(game, state, moves.read_move(game, state, text))
            fitting = [steps for steps in meant if steps in ways]
            # Another action is passed on as it is, for the session to refuse.
            return fitting or meant[:1] or [self.notation.read(state, text)]
        if not self._returns_differ(state, ways):
            answer = text.removeprefix("noble").strip()
            for number, name in enumerate(self._noble_names(state, ways), 1):
                if answer in (str(number), name):
                    return [ways[number - 1]]
            raise InputError(f"give a number from 1 to {len(ways)}, or `back`")
        returned = read_gems(text.removeprefix("return"), "return")
        # This raises the rule that the return breaks, if any.
        moves.find_move(game, state, game.written(state, ways[0])._replace(returned=returned))
        return [steps for steps in ways if game.written(state, steps).returned == returned]

    def _returns_differ(self, state: bytes, ways: list[Steps]) -> bool:
        return len({self.game.written(state, steps).returned for steps in ways}) > 1

    def _noble_names(self, state: bytes, ways: list[Steps]) -> list[str]:
        nobles = (self.game.written(state, steps).noble for steps in ways)
        return [noble.name for noble in nobles if noble]

    def _read_with_hint(self, state: bytes, text: str, typed: WrittenMove) -> Steps:
        """A card that cannot be bought may have been meant as a reserve, so the error says how."""
        try:
            return self.notation.read(state, text)
        except IllegalMoveError as error:
            plain_buy = typed == WrittenMove("buy", card=typed.card)
            reserve = WrittenMove("reserve", card=typed.card)
            if not (plain_buy and self.game.moves_with_action(state, reserve)):
                raise
            hint = f"`r {moves.clauses_of(text)['buy']}` would reserve it"
            raise IllegalMoveError(error.fields, f"{error.cause}; {hint}") from None

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        questions = [
            Question(f"l{level}", f"Level {level}, four cards", partial(_read_row, level))
            for level in (3, 2, 1)
        ]
        questions.append(Question("nobles", "Nobles on the table, such as 4w4u", _read_nobles))
        return questions + (_midgame_questions(self.game.variant.seats) if begun else [])

    def draw_question(self, state: bytes) -> str:
        level, slot = self.game.waiting(state) or (0, 0)
        return f"Cost of the new card at {level}.{slot}"

    def secret_question(self, state: bytes, steps: Steps) -> str:
        return "Cost of the card that you drew" if action_of(steps[0]).deck else ""

    def secret_draw(self, text: str) -> str:
        return text if _VERB.match(text) else f"draw {text}"

    def with_secret_shown(self, state: bytes, text: str) -> bytes:
        return moves.reveal_if_bought(self.game, state, text)

    def rule_change_offer(self, state: bytes, text: str) -> tuple[str, Fields] | None:
        lenient = self.game.of(self.game.variant._replace(fewer=True))
        with suppress(InputError):
            typed = moves.read_move(self.game, state, text)
            legal_now = moves.matching_moves(self.game, state, typed)
            if not legal_now and moves.matching_moves(lenient, state, typed):
                offer = "The rulebook asks for three gems. Allow fewer from now on (rules=fewer)?"
                return offer, {"rules": lenient.options}
        return None


def _with_verb(board: Board, text: str) -> str:
    """A short form such as `wug`, `1.2` or `r 7k`, with the verb that it means."""
    head = _LATER_CLAUSE.split(text)[0].strip()
    initial = _INITIAL.fullmatch(head)
    # Without a digit, `r g k` is three gems.
    if initial and (initial[1] == "t" or any(map(str.isdigit, head))):
        return f"{_VERBS_BY_INITIAL[text[0]]} {text[1:].strip()}"
    if _DECK.fullmatch(head):
        return f"reserve {text}"
    if _LABEL.fullmatch(head) or ":" in head:
        return f"buy {text}"
    try:
        gems = read_gems(head, "take")
    except InputError:
        # As a take, a typo among gems gets an error about gems. Other text gets one about verbs.
        return f"take {text}" if set(head) <= set("wugrkyb ") else text
    card = CARDS_BY_NAME.get(counted(gems))
    looks_like_a_cost = gems.total > 2 and head[0].isdigit()
    if card and (looks_like_a_cost or card in buyable_cards(board, mover_of(board))):
        return f"buy {text}"
    return f"take {text}" if gems else text


def _midgame_questions(seats: int) -> list[Question]:
    questions = []
    for name, who in seat_names(seats):
        gems, hand = partial(_read_gems, name), partial(_read_hand, name)
        questions += [
            Question(name, f"Tokens of {who}, such as 2w1k1y", gems, "-"),
            Question(name, f"Cards of {name} by colour, such as 2u1g", gems, "-"),
            Question.number(name, f"Points of {name}, with nobles", 0, core.MAX_POINTS),
            Question(name, f"Reserved by {name} (h2 is an unseen level 2)", hand, "-"),
        ]
    return [
        *questions,
        Question.number("turn", "Seat to move", 1, seats),
        Question("gone", "Cards bought so far (optional; sharpens the odds)", _read_gone, "-"),
    ]


# Each reader of an answer returns the field's notation, and the text that is echoed as a check.


def _echo(cards: Iterable[Card | None]) -> str:
    return "\n".join(card_words(card) for card in cards if card)


def _read_row(level: int, text: str) -> tuple[str, str]:
    if len(items(text)) != ROW_LENGTH:
        cause = f"give four costs, such as `{_EXAMPLE_ROWS[level - 1]}`, with - for an empty slot"
        raise NotationError(f"L{level}", cause)
    codes = notation.read_row(",".join(items(text)), level)
    cards = [card for code in codes if (card := SLOTS_BY_CODE[code])]
    if len(set(cards)) < len(cards):
        raise NotationError(f"L{level}", f"{max(cards, key=cards.count).name} is given twice")
    return notation.spell_codes(codes), _echo(cards)


def _read_nobles(text: str) -> tuple[str, str]:
    if not text:
        raise NotationError(
            "nobles", "give what each asks for, such as `4w4u 3g3r3k`, or - for none"
        )
    nobles = [read_noble(item, "nobles") for item in items(text)]
    echo = [
        f"noble for {in_words(noble.needs)}"
        + ("" if noble in NOBLES else " (not one of the usual ten)")
        for noble in nobles
    ]
    return ",".join(noble.name for noble in nobles) or "-", "\n".join(echo)


def _read_gems(field: str, text: str) -> tuple[str, str]:
    gems = read_gems(text, field)
    return counted(gems), in_words(gems) if gems else ""


def _read_hand(field: str, text: str) -> tuple[str, str]:
    hand = notation.read_hand(items(text), field)
    return notation.spell_codes(hand) or "-", _echo(RESERVED_BY_CODE[code].card for code in hand)


def _read_gone(text: str) -> tuple[str, str]:
    cards = [read_card(item, "gone") for item in items(text)]
    return ",".join(card.name for card in cards) or "-", _echo(cards)
