"""The short forms, menus and questions of Lions of Lydia."""

import re
from functools import partial
from itertools import groupby
from typing import Any

from solver._errors import NotationError
from solver._games.game import Steps
from solver._games.lydia.components import SIDES, Kind
from solver._games.lydia.game import Lydia
from solver._games.lydia.moves import ALONE, FORMS, PAID, operand, spends_extra, word_of
from solver._games.lydia.notation import read_card
from solver._games.lydia.pieces import COLOURS, GATES, GOODS, MERCHANTS, Alphabet
from solver._games.lydia.referee import VERB_WORDS, matching, read_request
from solver._games.lydia.table import Phase, Step, Table, Verb
from solver._games.lydia.words import card_words
from solver._games.prompter import Asker, Prompter, Question, as_typed, items, seat_names
from solver._text import listing

_OPEN_VERBS = {word for word, verb in VERB_WORDS.items() if verb not in ALONE}
_TAILS = ("pay", "copy", "from")  # each takes the next word along
_LOOSE_TAIL = re.compile(rf"^(\S+ \S+) (?:{'|'.join(_TAILS)})$")


class LydiaPrompter(Prompter):
    game: Lydia

    short_forms = "A move's last word will do: `g` for a gate, `f` for the fountain."
    table_intro = f"Merchants: {MERCHANTS.key()}. Cards go by their names in the component set."
    dealt_fields = ("phase", "drawn", "fountain")

    verbs = VERB_WORDS
    continuation_verbs = _TAILS
    notation_pattern = re.compile(r"\d\d?|[fi]|(?:\d?[rbugylc]){1,4}")

    def __init__(self, game: Lydia, *interfaces: Any) -> None:
        super().__init__(game, *interfaces)
        self.names = {*COLOURS, "lydian", "craftsman", "fountain", *game.variant.parts.numbers}

    def _table(self, state: bytes) -> Table:
        return self.game.variant.unpack(state)

    def prompt(self, state: bytes) -> str:
        """The choices, with each gate's income."""
        variant, table, offers = self.game.variant, self._table(state), []
        for verb, steps in groupby((Step.of(s[0]) for s in self.menu(state)), lambda s: s.verb):
            rests = (operand(variant, table, step) + self._income(state, step) for step in steps)
            offers.append(f"{word_of(verb)} {', '.join(rests)}".strip())
        return "; ".join(offers)

    def _income(self, state: bytes, step: Step) -> str:
        before, after = self._table(state), self._table(self.game.rules.after(state, [step.number]))
        gained = after.seats[before.turn].goods - before.mover.goods
        return f" (+{GOODS.counted(gained)})" if gained and step.verb is Verb.PLACE else ""

    def menu(self, state: bytes) -> list[Steps]:
        costly = partial(spends_extra, self.game.variant, self._table(state))
        return [steps for steps in super().menu(state) if not costly(Step.of(steps[0]))]

    def clauses(self, text: str) -> list[str]:
        """A whole turn fits a line, as `draw r place g take b` or just `r g b`."""
        found: list[str] = []
        for part in text.replace(",", ";").split(";"):
            first = len(found)
            for word in part.split():
                last = found[-1].split() if len(found) > first else []
                wants_more = bool(last) and (last[-1] in _TAILS or word in _TAILS)
                begins = word in VERB_WORDS and word != "gate"  # as in `place at the red gate`
                if wants_more or (last and last[0] in _OPEN_VERBS and not begins):
                    found[-1] += f" {word}"
                else:
                    found.append(word)
        return found

    def expand(self, state: bytes, text: str) -> str:
        table, word = self._table(state), text.partition(" ")[0]
        if word in VERB_WORDS:
            return text
        if table.phase is Phase.SHOP:
            number = self.game.variant.parts.numbers.get(word)
            if number is not None:
                return f"{'develop' if table.mover.cards >> number & 1 else 'buy'} {text}"
        if word == "i" and table.phase is Phase.BONUS:
            return "influence"
        verbs = [verb for verb, rest in FORMS.get(table.phase, {}).items() if rest]
        return f"{word_of(verbs[0])} {text}" if len(verbs) == 1 else text

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        ways = [Step.of(steps[0]) for steps in self.completions(state, text)]
        cards = {way.subject for way in ways if way.verb in PAID}
        if len(cards) != 1 or len(ways) == 1 or not asker.interactive:
            return super().finish(state, text, asker)
        payments = self.game.variant.parts.cards[cards.pop()].payments
        options = [GOODS.counted(payments[way.detail]) for way in ways]
        return (ways[asker.choose("Pay with", options, "1")].number,)

    def completions(self, state: bytes, text: str) -> list[Steps]:
        request = read_request(self.game.variant, state, _LOOSE_TAIL.sub(r"\1", text))
        return [(step.number,) for step in matching(self.game.variant, state, request)]

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        variant = self.game.variant
        questions = [
            Question("gates", f"Merchants at the {listing(COLOURS)} gates, as `b g y r`", _gates),
            *(
                Question(f"side{side}", f"Cards on side {side}", partial(self._cards, False))
                for side in range(1, SIDES + 1)
            ),
        ]
        if "croesus" in variant.options:
            questions.append(Question("king", "The king's gate", partial(_one, GATES)))
        if begun:
            return questions + self._midgame_questions()
        for name, who in seat_names(variant.players):
            questions.append(Question(name, f"Board colour of {who}", self._opening_seat))
        return questions

    def _midgame_questions(self) -> list[Question]:
        variant = self.game.variant
        questions = [Question("fountain", "Merchants at the fountain", partial(_some, MERCHANTS))]
        for name, who in seat_names(variant.players):
            questions += [
                Question(name, f"Bag of {who}, all four", partial(_some, MERCHANTS)),
                Question(name, f"Goods of {name}, such as 2r1c", partial(_some, GOODS), "-"),
                Question.number(name, f"Influence of {name}", 0, len(variant.parts.track) - 1),
                Question(name, f"Cards of {name}, + if developed", partial(self._cards, True)),
            ]
            if "courtyards" in variant.options:
                questions.append(Question(name, f"Courtyard of {name}", partial(_one, MERCHANTS)))
        return [*questions, Question.number("turn", "Seat about to draw", 1, variant.players)]

    def _cards(self, owned: bool, text: str) -> tuple[str, str]:
        parts, names, echo = self.game.variant.parts, [], []
        for item in items(as_typed(text)[0]):
            developed = owned and item.endswith("+")
            card = parts.cards[read_card(parts, item.removesuffix("+" * developed))]
            names.append(card.name + "+" * developed)
            words = card_words(card, 1 + developed)
            echo.append(f"{names[-1]} costs {GOODS.counted(card.cost)}: {words}")
        return ",".join(names) or "-", "\n".join(echo)

    def _opening_seat(self, text: str) -> tuple[str, str]:
        variant = self.game.variant
        if "/" in text:  # an earlier answer, offered again
            return text, ""
        colour = GATES.read_one(text)
        card = next(c for c in variant.parts.cards if c.kind is Kind.START and c.colour == colour)
        courtyard = f"/{GATES.letters[colour]}" * ("courtyards" in variant.options)
        return f"rbgy/-/0/{card.name}{courtyard}", f"start card {card.name}: {card_words(card, 1)}"

    def draw_question(self, state: bytes) -> str:
        table = self._table(state)
        return f"p{table.turn + 1} draws from {MERCHANTS.repeated(table.mover.bag)}"


def _gates(text: str) -> tuple[str, str]:
    gates = [MERCHANTS.read(item) for item in items(text)]
    if len(gates) != len(COLOURS):
        raise NotationError("gates", "give four groups, with - for an empty gate, as in `b gL - r`")
    spelled = [MERCHANTS.repeated(gate) for gate in gates]
    echo = (f"{colour} gate: {who}" for colour, who in zip(COLOURS, spelled, strict=True))
    return ",".join(spelled), "\n".join(echo)


def _some(alphabet: Alphabet, text: str) -> tuple[str, str]:
    pieces = alphabet.read(text)
    echo = listing(f"{n} {name}" for name, n in alphabet.named(pieces).items() if n)
    return alphabet.counted(pieces), echo


def _one(alphabet: Alphabet, text: str) -> tuple[str, str]:
    index = alphabet.read_one(text)
    return alphabet.letters[index], alphabet.names[index]
