"""Splendor's short forms, menus and questions."""

import re
from contextlib import suppress
from functools import partial

from solver._core.games.splendor import rules as core
from solver._errors import IllegalMoveError, InputError, NotationError
from solver._games.game import Steps
from solver._games.prompter import Asker, Fields, Prompter, Question, items, seat_names
from solver._games.splendor import notation, referee
from solver._games.splendor.cards import BY_NAME, NAMES, NOBLES, card_words, read_card, read_noble
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import COLOURS, KEY, counted, in_words, read_gems, total
from solver._games.splendor.moves import Request, Turn, action_of, gained, turn_of
from solver._games.splendor.table import UNKNOWN_CARD, Table, slot_label

_VERB = re.compile(r"(take|reserve|buy|pass|draw)\b")
_REST = re.compile(r"\b(?=(?:pay|return|noble|draw)\b)")
_JOINER = re.compile(r"/|(?<=[a-z])-(?=[a-z])")
_INITIAL = re.compile(r"([tbr]) (.*)|([br])([123]\.[1-4])")
_VERBS = {"t": "take", "b": "buy", "r": "reserve"}
_LABEL = re.compile(r"[123r]\.[0-9]")
_DECK = re.compile(r"l[0-9]")
_WHICH_NOBLE = "Only one noble visits this turn. Which"
_EXAMPLES = ("3k 1w2u1g1r 2u2g1k 3r", "5r3k 5u3g 3w3g2k 5g", "7g3r 3w5u3g3k 7w 3w7k")


class SplendorPrompter(Prompter):
    game: Splendor

    short_forms = (
        "Type `wug` or `rr` to take gems, a card's label such as `1.2` to buy it, "
        "`r 1.2` to reserve it, or `L2` to reserve from a deck."
    )
    table_intro = f"Name each card by its cost, as in `{_EXAMPLES[2]}`.\nGems: {KEY}."
    fix_help = "`fix 2.3 5r` or `fix 6r 5r` corrects a card or noble, `fix FIELD=VALUE` a field."

    verbs = (*referee.ACTIONS, "draw", "pay", "return", "noble")
    continuation_verbs = ("draw", "pay", "return", "noble")
    names = frozenset(
        [*COLOURS, "diamond", "sapphire", "emerald", "ruby", "rubies", "onyx", "t", "b"]
    )
    notation_pattern = re.compile(r"(?:\d?[wugrky]){1,7}|[wugrklh]\d|[br]?[\dr]\.\d")
    typo_pattern = re.compile(r"(?=.{3})(?:\d?[wugrk]){0,4}\d?[a-z](?:\d?[wugrk]){0,4}")

    def menu(self, state: bytes) -> list[Steps]:
        return list({steps[0]: steps for steps in reversed(super().menu(state))}.values())[::-1]

    def menu_text(self, state: bytes, steps: Steps) -> str:
        return action_of(steps[0]).spelled()

    def expand(self, state: bytes, text: str) -> str:
        table, text = self.game.table(state), _JOINER.sub(" ", text)
        whole = core.WAITING in table.market or _VERB.match(text)
        return self.secret_draw(text) if whole else _expand(table, text)

    def narrow(self, state: bytes, text: str, asker: Asker) -> list[Steps]:
        game, table = self.game, self.game.table(state)
        request = referee.read_request(table, text)
        turns = dict(referee.matching(game, state, request))
        if not turns:
            return [self._refuse(state, text, request)]
        if len({turn.paid for turn in turns.values()}) > 1:
            # A script's `buy 7k` is a whole move, so its next line must not be taken for an answer.
            whole = not asker.interactive and referee.clauses_of(text)["buy"] in BY_NAME
            whole = whole and all(request.noble or not turn.noble for turn in turns.values())
            payments = sorted({turn.payment(table) or 0 for turn in turns.values()})
            options = [f"{counted(paid)} ({in_words(paid)})" for paid in payments]
            question = f"Pay for {NAMES[request.action.card or 0]} with"
            paid = payments[0 if whole else asker.choose(question, options, "1")]
            turns = {steps: turn for steps, turn in turns.items() if turn.payment(table) == paid}
        return list(turns)

    def complete(self, state: bytes, ways: list[Steps], asker: Asker) -> Steps:
        if self._returns_differ(state, ways):
            question = self.completion_question(state, ways)
            ways = asker.ask(question, partial(self.read_completion, state, ways))
        if len(ways) == 1:
            return ways[0]
        nobles = [f"noble {name}" for name in self._nobles(state, ways)]
        return ways[asker.choose(_WHICH_NOBLE, nobles)]

    def completion_question(self, state: bytes, ways: list[Steps]) -> str:
        if not self._returns_differ(state, ways):
            nobles = (f"{n} for {name}" for n, name in enumerate(self._nobles(state, ways), 1))
            return f"{_WHICH_NOBLE} ({', '.join(nobles)})"
        table, turn = self.game.table(state), self._turn(state, ways[0])
        held = table.mover.tokens + gained(self.game.variant, table, turn)
        return f"That makes {total(held)} tokens ({counted(held)}). Return {total(turn.returned)}"

    def read_completion(self, state: bytes, ways: list[Steps], text: str) -> list[Steps]:
        if _VERB.match(text):
            request = referee.read_request(self.game.table(state), text)
            meant = [steps for steps, _ in referee.matching(self.game, state, request)]
            # Another action is passed on as it is, for the session to refuse.
            return [s for s in meant if s in ways] or meant[:1] or [self.game.read(state, text)]
        if not self._returns_differ(state, ways):
            name = text.removeprefix("noble").strip()
            for number, noble in enumerate(self._nobles(state, ways), 1):
                if name in (str(number), noble):
                    return [ways[number - 1]]
            raise InputError(f"give a number from 1 to {len(ways)}, or `back`")
        gems, turn = read_gems(text.removeprefix("return"), "return"), self._turn(state, ways[0])
        whole = Request(action_of(ways[0][0]), turn.paid, gems, turn.noble or None)
        referee.find_move(self.game, state, whole)  # raises the rule that it breaks, if any
        return [steps for steps in ways if self._turn(state, steps).returned == gems]

    def _turn(self, state: bytes, steps: Steps) -> Turn:
        return turn_of(self.game.variant, self.game.table(state), steps)

    def _returns_differ(self, state: bytes, ways: list[Steps]) -> bool:
        return len({self._turn(state, steps).returned for steps in ways}) > 1

    def _nobles(self, state: bytes, ways: list[Steps]) -> list[str]:
        return [counted(self._turn(state, steps).noble) for steps in ways]

    def _refuse(self, state: bytes, text: str, request: Request) -> Steps:
        """Raises the referee's error. A card that is too dear may have been meant as a reserve."""
        try:
            return self.game.read(state, text)
        except IllegalMoveError as error:
            reserve = Request(request.action._replace(verb="reserve"))
            plain = request == Request(request.action) and request.action.verb == "buy"
            if not (plain and any(referee.matching(self.game, state, reserve))):
                raise
            hint = f"`r {referee.clauses_of(text)['buy']}` would reserve it"
            raise IllegalMoveError(error.fields, f"{error.cause}; {hint}") from None

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        questions = [
            Question(f"l{level + 1}", f"Level {level + 1}, four cards", partial(_read_row, level))
            for level in (2, 1, 0)
        ]
        questions.append(Question("nobles", "Nobles on the table, such as 4w4u", _read_nobles))
        return questions + (_midgame_questions(self.game.variant.seats) if begun else [])

    def draw_question(self, state: bytes) -> str:
        slot = self.game.table(state).market.index(core.WAITING)
        return f"Cost of the new card at {slot_label(slot)}"

    def secret_question(self, state: bytes, steps: Steps) -> str:
        return "Cost of the card that you drew" * (steps[0] >> 12 == core.RESERVE_BLIND)

    def secret_draw(self, text: str) -> str:
        return text if _VERB.match(text) else f"draw {text}"

    def with_secret_shown(self, state: bytes, text: str) -> bytes:
        return self.game.show_bought_card(state, text)

    def rule_change_offer(self, state: bytes, text: str) -> tuple[str, Fields] | None:
        lenient = Splendor.of(self.game.variant._replace(fewer=True))
        with suppress(InputError):
            request = referee.read_request(self.game.table(state), text)
            allowed, now = (any(referee.matching(g, state, request)) for g in (lenient, self.game))
            if allowed and not now:
                offer = "The rulebook asks for three gems. Allow fewer from now on (rules=fewer)?"
                return offer, {"rules": lenient.options}
        return None


def _expand(table: Table, text: str) -> str:
    head = _REST.split(text)[0].strip()
    initial = _INITIAL.fullmatch(head)
    # Without a digit, `r g k` is three gems.
    if initial and (initial[1] == "t" or any(map(str.isdigit, head))):
        return f"{_VERBS[text[0]]} {text[1:].strip()}"
    if _DECK.fullmatch(head):
        return f"reserve {text}"
    if _LABEL.fullmatch(head) or ":" in head:
        return f"buy {text}"
    try:
        gems = read_gems(head, "take")
    except InputError:
        # Let the referee explain a slip among gems, and suggest a verb for anything else.
        return f"take {text}" if set(head) <= set("wugrkyb ") else text
    card = BY_NAME.get(counted(gems))
    a_card = card in (*table.face_up, *table.mover.known) or (total(gems) > 2 and head[0].isdigit())
    return f"{'buy' if a_card and card is not None else 'take'} {text}" if gems else text


def _midgame_questions(seats: int) -> list[Question]:
    questions = []
    for name, who in seat_names(seats):
        gems, hand = partial(_read_gems, name), partial(_read_hand, name)
        questions += [
            Question(name, f"Tokens of {who}, such as 2w1k1y", gems, "-"),
            Question(name, f"Cards of {name} by colour, such as 2u1g", gems, "-"),
            Question.number(name, f"Points of {name}, with nobles", 0, notation.MOST_POINTS),
            Question(name, f"Reserved by {name} (h2 is an unseen level 2)", hand, "-"),
        ]
    return [
        *questions,
        Question.number("turn", "Seat to move", 1, seats),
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
    cards = [slot for slot in slots if slot < len(NAMES)]
    if len(set(cards)) < len(cards):
        raise NotationError(f"L{level + 1}", f"{NAMES[max(cards, key=cards.count)]} is given twice")
    return ",".join(notation.SPELLING[slot] for slot in slots), _faces(cards)


def _read_nobles(text: str) -> tuple[str, str]:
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


def _read_gems(field: str, text: str) -> tuple[str, str]:
    gems = read_gems(text, field)
    return counted(gems), in_words(gems) if gems else ""


def _read_hand(field: str, text: str) -> tuple[str, str]:
    hand = notation.read_hand(items(text), field)
    names = ",".join(notation.SPELLING[held] for held in hand)
    return names or "-", _faces([held % core.HIDDEN for held in hand if held < UNKNOWN_CARD])


def _read_gone(text: str) -> tuple[str, str]:
    cards = [read_card(item, "gone") for item in items(text)]
    return ",".join(NAMES[card] for card in cards) or "-", _faces(cards)
