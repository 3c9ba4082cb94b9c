"""Splendor's short forms, menus and questions."""

from solver._core.games import splendor as core
from solver._errors import InputError
from solver._games.contract import Steps
from solver._games.prompter import Asker, Fields, Prompter, Question
from solver._games.splendor import entry, questions, referee
from solver._games.splendor.cards import NAMES, card_words
from solver._games.splendor.game import Splendor
from solver._games.splendor.table import slot_label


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
        return entry.action(self.game, state, steps)

    def expand(self, state: bytes, text: str) -> str:
        table = self.game.table(state)
        return self.secret_draw(text) if core.WAITING in table.market else entry.expand(table, text)

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        return entry.finish(self.game, state, text, asker)

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        later = questions.midgame_questions(self.game.variant.seats) if begun else []
        return questions.board_questions() + later

    def draw_question(self, state: bytes) -> str:
        slot = self.game.table(state).market.index(core.WAITING)
        return f"Cost of the new card at {slot_label(slot)}"

    def secret_question(self, state: bytes, steps: Steps) -> str:
        return "Cost of the card that you drew" * (steps[0] >> 12 == core.RESERVE_BLIND)

    def secret_draw(self, text: str) -> str:
        return text if entry.has_verb(text) else f"draw {text}"

    def disclosed(self, state: bytes, text: str) -> bytes:
        return self.game.show_bought_card(state, text)

    def concession(self, state: bytes, text: str) -> tuple[str, Fields] | None:
        if not entry.takes_short(self.game, state, text):
            return None
        return (
            "The rulebook asks for three gems. Allow fewer from now on (rules=fewer)?",
            {"rules": self.game.variant._replace(fewer=True).options},
        )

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
