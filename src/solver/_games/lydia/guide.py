"""Lions of Lydia at the terminal and in a review."""

from functools import partial
from itertools import groupby

from solver._errors import NotationError
from solver._games.contract import Steps
from solver._games.guide import (
    Asker,
    Guide,
    Question,
    as_typed,
    items,
    number_question,
    seat_names,
)
from solver._games.lydia.cards import SIDES, Kind
from solver._games.lydia.game import Lydia
from solver._games.lydia.moves import VERB_WORDS
from solver._games.lydia.notation import read_card
from solver._games.lydia.pieces import (
    COLOURS,
    GATES,
    GOODS,
    MERCHANTS,
    Alphabet,
    covers,
    members,
)
from solver._games.lydia.table import Phase, Seat, Step, Table, Verb
from solver._games.lydia.words import card_words
from solver.text import listing, plural

_ALONE = (Verb.KEEP, Verb.SWAP, Verb.ACCEPT, Verb.DECLINE, Verb.INFLUENCE, Verb.STOP)
_OPEN_VERBS = {word for word, verb in VERB_WORDS.items() if verb not in _ALONE}
_TAILS = ("pay", "copy", "from")  # each takes the next word along
# The verb that a word typed alone is given.
_IMPLIED = {
    Phase.DRAW: "draw",
    Phase.PLACE: "place",
    Phase.KING: "king",
    Phase.BONUS: "develop",
    Phase.CONVERT: "convert",
    Phase.TAKE: "take",
}


class LydiaGuide(Guide):
    game: Lydia

    short_forms = "A move's last word will do: `g` for a gate, `f` for the fountain."
    preface = f"Merchants: {MERCHANTS.key()}. Cards go by their names in the component set."
    dealt_fields = ("phase", "drawn", "fountain")

    def _table(self, state: bytes) -> Table:
        return self.game.variant.unpack(state)

    def prompt(self, state: bytes) -> str:
        """The choices, with each gate's income."""
        placing = self._table(state).phase is Phase.PLACE
        offers = [
            self.heading(state, s) + self._income(state, s) * placing for s in self.menu(state)
        ]
        groups = groupby((offer.partition(" ") for offer in offers), key=lambda parts: parts[0])
        return "; ".join(
            f"{verb} {', '.join(rest for _, _, rest in group)}".strip() for verb, group in groups
        )

    def _income(self, state: bytes, steps: Steps) -> str:
        before, after = self._table(state), self._table(self.game.rules.after(state, steps))
        gained = after.seats[before.turn].goods - before.mover.goods
        return f" (+{GOODS.counted(gained)})" if gained else ""

    def menu(self, state: bytes) -> list[Steps]:
        return [steps for steps in super().menu(state) if " pay " not in self.heading(state, steps)]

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
        return f"{_IMPLIED[table.phase]} {text}" if table.phase in _IMPLIED else text

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        steps = super().finish(state, text, asker)
        verb, card, _ = Step.of(steps[0])
        if verb not in (Verb.BUY, Verb.DEVELOP) or " pay " in text or not asker.interactive:
            return steps
        ways = [step for step in self.game.variant.legal(state) if step[:2] == (verb, card)]
        if len(ways) == 1:
            return steps
        payments = self.game.variant.parts.cards[card].payments
        ways.sort(key=lambda way: way.detail)
        options = [GOODS.counted(payments[way.detail]) for way in ways]
        return (ways[asker.choose("Pay with", options, "1")].number,)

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
                number_question(name, f"Influence of {name}", 0, len(variant.parts.track) - 1),
                Question(name, f"Cards of {name}, + if developed", partial(self._cards, True)),
            ]
            if "courtyards" in variant.options:
                questions.append(Question(name, f"Courtyard of {name}", partial(_one, MERCHANTS)))
        return [*questions, number_question("turn", "Seat about to draw", 1, variant.players)]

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

    def threat(self, state: bytes, seat: int) -> str:
        table = self._table(state)
        rival = table.seats[seat]
        left = self.game.variant.target - rival.developed.bit_count()
        names = self._within_means(table, rival)
        more = [plural(len(names) - 2, "other card")] if len(names) > 3 else names[2:]
        means = f"can afford {listing(names[:2] + more)}" if names else "can afford no card"
        if table.trigger:
            return means
        return f"{means}, and ends the game by developing {left} more"

    def _within_means(self, table: Table, seat: Seat) -> list[str]:
        """The cards that the seat could pay to buy or develop, dearest first."""
        parts = self.game.variant.parts
        room = seat.cards.bit_count() < parts.track[seat.influence].limit
        open_cards = members((sum(table.sides) if room else 0) | seat.cards & ~seat.developed)
        cards = [
            parts.cards[number]
            for number in open_cards
            if any(covers(seat.goods, paid) for paid in parts.cards[number].payments)
        ]
        return [card.name for card in sorted(cards, key=lambda card: -card.kind)]

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        seat = self._table(state).turn
        ours, theirs = (self._table(self.game.rules.after(state, m)) for m in (better, played))
        mine, other = ours.seats[seat], theirs.seats[seat]
        facts = super().reasons(state, better, played)
        if ours.trigger != theirs.trigger:
            facts.append("it triggers the end" if ours.trigger else "it does not end the game yet")
        if Step.of(better[0]).verb in (Verb.PLACE, Verb.ACCEPT) and ours.bonuses > theirs.bonuses:
            facts.append("it brings a resource to 6, for a bonus")
        if ours.phase is Phase.SHOP and theirs.phase is not Phase.SHOP:
            facts += [f"it allows buying or developing {n}" for n in self._within_means(ours, mine)]
        if mine.developed.bit_count() > other.developed.bit_count():
            facts.append(f"it makes {plural(mine.developed.bit_count(), 'developed card')}")
        if mine.influence > other.influence:
            facts.append(f"it reaches influence {mine.influence}")
        lost = self._within_means(theirs, other)
        facts += [f"it affords {n}" for n in self._within_means(ours, mine) if n not in lost][:1]
        if mine.bag != other.bag:
            bags = MERCHANTS.repeated(mine.bag), MERCHANTS.repeated(other.bag)
            facts.append(f"it makes the bag {bags[0]}, not {bags[1]}")
        if mine.goods != other.goods:
            facts.append(f"it leaves {GOODS.counted(mine.goods)}, not {GOODS.counted(other.goods)}")
        return facts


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


GUIDE = LydiaGuide
