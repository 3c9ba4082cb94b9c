"""Splendor in plain Python, written from the rulebook. It shares only the card list."""

import csv
from collections import Counter
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import combinations, combinations_with_replacement

GEMS = {"w": "white", "u": "blue", "g": "green", "r": "red", "k": "black"}


def counted(gems):
    return "".join(f"{gems[c]}{c}" for c in "wugrky" if gems[c]) or "-"


@dataclass(frozen=True, eq=False)
class Card:
    level: int
    bonus: str
    points: int
    cost: Counter
    name: str


def read(name):
    for row in csv.DictReader((files("solver._games.splendor") / name).read_text().splitlines()):
        yield row, +Counter({letter: int(row[word]) for letter, word in GEMS.items()})


LETTER = {word: letter for letter, word in GEMS.items()}
CARDS = [
    Card(int(row["level"]), LETTER[row["bonus"]], int(row["points"]), cost, counted(cost))
    for row, cost in read("cards.csv")
]
NOBLES = [cost for _, cost in read("nobles.csv")]


@dataclass(frozen=True)
class Player:
    tokens: Counter
    cards: tuple = ()
    reserved: tuple = ()  # (card, came from a deck)
    nobles: int = 0

    @property
    def bonuses(self):
        return Counter(card.bonus for card in self.cards)

    @property
    def points(self):
        return sum(card.points for card in self.cards) + 3 * self.nobles


class Reference:
    def __init__(self, players, rng, rules="", target=15):
        self.rules, self.target = rules, target
        self.decks = {n: [card for card in CARDS if card.level == n] for n in (3, 2, 1)}
        for deck in self.decks.values():
            rng.shuffle(deck)
        self.rows = {n: [deck.pop() for _ in range(4)] for n, deck in self.decks.items()}
        self.nobles = rng.sample(NOBLES, players + 1)
        self.supply = Counter(dict.fromkeys(GEMS, {2: 4, 3: 5, 4: 7}[players]), y=5)
        self.players = [Player(Counter()) for _ in range(players)]
        self.turn = self.passes = 0

    def __str__(self):
        fields = ["splendor"]
        for level, row in self.rows.items():
            fields.append(f"L{level}=" + ",".join(card.name if card else "-" for card in row))
        fields.append("nobles=" + (",".join(map(counted, self.nobles)) or "-"))
        for number, p in enumerate(self.players, 1):
            hand = ",".join("h" * blind + card.name for card, blind in p.reserved) or "-"
            fields.append(f"p{number}={counted(p.tokens)}/{counted(p.bonuses)}/{p.points}/{hand}")
        fields.append(f"turn={self.turn + 1}")
        bought = {card for player in self.players for card in player.cards}
        optional = {
            "gone": ",".join(card.name for card in CARDS if card in bought),
            "passes": self.passes,
            "target": self.target != 15 and self.target,
            "rules": self.rules,
        }
        return " ".join(fields + [f"{key}={value}" for key, value in optional.items() if value])

    @property
    def winners(self):
        reached = self.turn == 0 and any(p.points >= self.target for p in self.players)
        if not reached and self.passes < len(self.players):
            return None
        ranks = [(p.points, -len(p.cards)) for p in self.players]
        return tuple(seat for seat, rank in enumerate(ranks, 1) if rank == max(ranks))

    def moves(self):
        """Each move's text, with the player after it, the card it removes and the noble."""
        me = self.players[self.turn]
        bank = self.supply - sum((player.tokens for player in self.players), Counter())
        actions = [*self.takes(me, bank), *self.reserves(me, bank), *self.buys(me)]
        found = {}
        for action, player, card in actions or [("pass", me, None)]:
            willing = [noble for noble in self.nobles if noble <= player.bonuses]
            excess = max(player.tokens.total() - 10, 0)
            for back in combinations_with_replacement("wugrky", excess):
                if not Counter(back) <= player.tokens:
                    continue
                text = f"{action} return {''.join(back)}" if back else action
                tokens = player.tokens - Counter(back)
                for noble in willing or [None]:
                    choice = f" noble {counted(noble)}" if len(willing) > 1 else ""
                    after = replace(player, tokens=tokens, nobles=player.nobles + bool(noble))
                    found[text + choice] = after, card, noble
        return found

    def takes(self, me, bank):
        colours = [colour for colour in GEMS if bank[colour]]
        sizes = (1, 2, 3) if "fewer" in self.rules else (min(3, len(colours)) or 1,)
        takes = [gems for size in sizes for gems in combinations(colours, size)]
        for gems in takes + [(colour, colour) for colour in GEMS if bank[colour] >= 4]:
            if "cap" not in self.rules or me.tokens.total() + len(gems) <= 10:
                yield f"take {''.join(gems)}", replace(me, tokens=me.tokens + Counter(gems)), None

    def reserves(self, me, bank):
        full = "cap" in self.rules and me.tokens.total() == 10
        tokens = me.tokens + Counter(y=int(bank["y"] > 0 and not full))
        offers = [(card.name, card, False) for card in self.face_up()]
        offers += [(f"L{level}", deck[-1], True) for level, deck in self.decks.items() if deck]
        for name, card, blind in offers if len(me.reserved) < 3 else ():
            hand = (*me.reserved, (card, blind))
            yield f"reserve {name}", replace(me, tokens=tokens, reserved=hand), card

    def buys(self, me):
        bonuses = me.bonuses
        for card in self.face_up() + [card for card, _ in me.reserved]:
            price = card.cost - bonuses
            least = (price - me.tokens).total()
            hand = tuple(held for held in me.reserved if held[0] is not card)
            for gold in range(least, me.tokens["y"] + 1):
                for spared in map(Counter, combinations_with_replacement(price, gold)):
                    paid = price - spared + Counter(y=gold)
                    if spared <= price and paid <= me.tokens:
                        text = f"buy {card.name}" + (f" pay {counted(paid)}" * (gold > least))
                        cards = (*me.cards, card)
                        yield text, Player(me.tokens - paid, cards, hand, me.nobles), card

    def face_up(self):
        return [card for row in self.rows.values() for card in row if card]

    def play(self, text, effect):
        """Makes one of moves(), and returns it with its draw."""
        self.players[self.turn], card, noble = effect
        self.turn = (self.turn + 1) % len(self.players)
        self.passes = self.passes + 1 if text.startswith("pass") else 0
        if noble:
            self.nobles.remove(noble)
        if card is None:
            return text
        row, deck = self.rows[card.level], self.decks[card.level]
        drawn = deck.pop() if deck and (card in row or card is deck[-1]) else None
        if card in row:
            row[row.index(card)] = drawn
        return f"{text} draw {drawn.name}" if drawn else text
