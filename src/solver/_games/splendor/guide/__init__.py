"""Splendor at the terminal and in a review."""

from solver._core.games import splendor as core
from solver._errors import InputError
from solver._games.contract import Played, Steps
from solver._games.guide import Asker, Fields, Guide, Question
from solver._games.splendor import referee
from solver._games.splendor.cards import CARDS, NAMES, card_words
from solver._games.splendor.game import Splendor
from solver._games.splendor.guide import entry, insight, setup
from solver._games.splendor.moves import turn_of
from solver._games.splendor.table import UNKNOWN_CARD, slot_label


class SplendorGuide(Guide):
    game: Splendor

    short_forms = (
        "Type `wug` or `rr` to take gems, a card's label such as `1.2` to buy it, "
        "`r 1.2` to reserve it, or `L2` to reserve from a deck."
    )
    preface = setup.PREFACE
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
        later = setup.midgame_questions(self.game.variant.seats) if begun else []
        return setup.board_questions() + later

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
        noble = setup.noble_named(self.game.variant, table, old)
        if noble:
            return super().replaced(state, noble, setup.read_nobles(new)[0])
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

    def threat(self, state: bytes, seat: int) -> str:
        return insight.threat(self.game.variant, self.game.table(state), seat)

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, table = self.game, self.game.table(state)
        ours, theirs = (game.table(game.rules.after(state, move)) for move in (better, played))
        return insight.reasons(game.variant, table, ours, theirs)

    def recall(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        table, bought = self.game.table(before), None
        if played and played.events[0].text.startswith("buy"):
            before = self.disclosed(before, played.events[0].text)
            table = self.game.table(before)
            steps = self.game.read(before, played.events[0].text)
            bought = turn_of(self.game.variant, table, steps).card
        for seat, then in enumerate(self.game.table(later).seats):
            hand = table.seats[seat].reserved
            kept = [
                place
                for place, held in enumerate(hand)
                if held >= UNKNOWN_CARD or held % core.HIDDEN != bought
            ]
            for place, held in zip(kept, then.reserved, strict=False):
                card = held % core.HIDDEN
                named = core.HIDDEN <= held < UNKNOWN_CARD and not table.place_of(card)
                if named and hand[place] == UNKNOWN_CARD + CARDS[card].level:
                    table = table.revealed(seat, place, card)
        return self.game.rules.pack(table)


GUIDE = SplendorGuide
