"""Splendor's short forms, menus and questions."""

import re
from contextlib import suppress

from solver._core.games import splendor as core
from solver._errors import IllegalMoveError, InputError
from solver._games.contract import Steps
from solver._games.prompter import Asker, Fields, Prompter, Question
from solver._games.splendor import questions, referee
from solver._games.splendor.cards import BY_NAME, NAMES, card_words
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import counted, in_words, read_gems, total
from solver._games.splendor.moves import Request, Turn, action_of, gained
from solver._games.splendor.table import Table, slot_label

_VERB = re.compile(r"(take|reserve|buy|pass|draw)\b")
_REST = re.compile(r"\b(?=(?:pay|return|noble)\b)")
_INITIAL = re.compile(r"([tbr]) (.*)|([br])([123]\.[1-4])")
_VERBS = {"t": "take", "b": "buy", "r": "reserve"}
_LABEL = re.compile(r"[123r]\.[0-9]")
_DECK = re.compile(r"l[0-9]")


class SplendorPrompter(Prompter):
    game: Splendor

    short_forms = (
        "Type `wug` or `rr` to take gems, a card's label such as `1.2` to buy it, "
        "`r 1.2` to reserve it, or `L2` to reserve from a deck."
    )
    preface = questions.PREFACE
    fix_form = "`fix 2.3 5r` or `fix 6r 5r` corrects a card or noble, `fix FIELD=VALUE` a field."

    def menu(self, state: bytes) -> list[Steps]:
        return list({steps[0]: steps for steps in reversed(super().menu(state))}.values())[::-1]

    def heading(self, state: bytes, steps: Steps) -> str:
        return action_of(steps[0]).spelled()

    def expand(self, state: bytes, text: str) -> str:
        table = self.game.table(state)
        whole = core.WAITING in table.market or _VERB.match(text)
        return self.secret_draw(text) if whole else _expand(table, text)

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        game, table = self.game, self.game.table(state)
        request = referee.read_request(table, text)
        turns = dict(referee.matching(game, state, table, request))
        if not turns:
            return self._refuse(state, text, request)
        if len({turn.paid for turn in turns.values()}) > 1:
            # A script's `buy 7k` is a whole move, so its next line must not be taken for an answer.
            whole = not asker.interactive and referee.clauses_of(text)["buy"] in BY_NAME
            whole = whole and all(request.noble or not turn.noble for turn in turns.values())
            payments = sorted({turn.payment(table) or 0 for turn in turns.values()})
            options = [f"{counted(paid)} ({in_words(paid)})" for paid in payments]
            question = f"Pay for {NAMES[request.action.card or 0]} with"
            paid = payments[0 if whole else asker.choose(question, options, "1")]
            turns = {steps: turn for steps, turn in turns.items() if turn.payment(table) == paid}
        if len({turn.returned for turn in turns.values()}) > 1:
            returned = self._ask_return(state, next(iter(turns.values())), request, asker)
            turns = {steps: turn for steps, turn in turns.items() if turn.returned == returned}
        nobles = [f"noble {counted(turn.noble)}" for turn in turns.values()]
        question = "Only one noble visits this turn. Which"
        return list(turns)[asker.choose(question, nobles) if len(turns) > 1 else 0]

    def _refuse(self, state: bytes, text: str, request: Request) -> Steps:
        """Raises the referee's error. A card that is too dear may have been meant as a reserve."""
        try:
            return self.game.read(state, text)
        except IllegalMoveError as error:
            reserve = Request(request.action._replace(verb="reserve"))
            plain = request == Request(request.action) and request.action.verb == "buy"
            if not (plain and _allows(self.game, state, reserve)):
                raise
            hint = f"`r {referee.clauses_of(text)['buy']}` would reserve it"
            raise IllegalMoveError(error.fields, f"{error.cause}; {hint}") from None

    def _ask_return(self, state: bytes, turn: Turn, request: Request, asker: Asker) -> int:
        table = self.game.table(state)
        held = table.mover.tokens + gained(self.game.variant, table, turn)

        def read(text: str) -> int:
            gems = read_gems(text.removeprefix("return"), "return")
            whole = request._replace(returned=gems, noble=turn.noble or None)
            referee.find_move(self.game, state, table, whole)
            return gems

        question = f"That makes {total(held)} tokens ({counted(held)})."
        return asker.ask(f"{question} Return {total(turn.returned)}", read)

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        later = questions.midgame_questions(self.game.variant.seats) if begun else []
        return questions.board_questions() + later

    def draw_question(self, state: bytes) -> str:
        slot = self.game.table(state).market.index(core.WAITING)
        return f"Cost of the new card at {slot_label(slot)}"

    def secret_question(self, state: bytes, steps: Steps) -> str:
        return "Cost of the card that you drew" * (steps[0] >> 12 == core.RESERVE_BLIND)

    def secret_draw(self, text: str) -> str:
        return text if _VERB.match(text) else f"draw {text}"

    def disclosed(self, state: bytes, text: str) -> bytes:
        return self.game.show_bought_card(state, text)

    def concession(self, state: bytes, text: str) -> tuple[str, Fields] | None:
        lenient = Splendor.of(self.game.variant._replace(fewer=True))
        with suppress(InputError):
            request = referee.read_request(self.game.table(state), text)
            if _allows(lenient, state, request) and not _allows(self.game, state, request):
                offer = "The rulebook asks for three gems. Allow fewer from now on (rules=fewer)?"
                return offer, {"rules": lenient.options}
        return None

    def replaced(self, state: bytes, old: str, new: str) -> tuple[Fields, str]:
        table = self.game.table(state)
        noble = questions.noble_named(self.game.variant, table, old)
        if noble:
            return super().replaced(state, noble, questions.read_nobles(new)[0])
        wrong, right = referee.named_card(table, old, "fix"), referee.named_card(table, new, "fix")
        if wrong in table.gone or not table.place_of(wrong):
            raise InputError(
                "fix",
                f"{card_words(wrong)} is neither face up nor reserved; to change what a "
                "player owns, undo or use `fix p1=tokens/bonuses/points/reserved`",
            )
        hidden = "h" * any(core.HIDDEN + wrong in seat.reserved for seat in table.seats)
        fields, _ = super().replaced(state, hidden + NAMES[wrong], hidden + NAMES[right])
        return fields, f"{NAMES[wrong]} is now {card_words(right)}"


def _allows(game: Splendor, state: bytes, request: Request) -> bool:
    return any(referee.matching(game, state, game.table(state), request))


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
