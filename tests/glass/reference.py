"""City of Glass from the rulebook, written plainly, with its own copy of the stand-in set."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product

MATERIALS, KINDS = "rsedpg", "RNC"
NOBLE_PATTERNS = {
    1: [(3, 0, 0), (2, 1, 0), (2, 0, 1), (1, 1, 1)],
    2: [(3, 2, 0), (3, 0, 2), (2, 2, 1)],
    3: [(4, 2, 2)],
}


def spell(letters):
    counts = Counter(letters)
    return "".join(f"{counts[x]}{x}" for x in MATERIALS + KINDS if counts[x]) or "-"


def contract_cards():
    """A card is (front, back), and a face is (cost, experience)."""
    kind = dict(zip(MATERIALS, KINDS * 2, strict=True))
    return 2 * [
        ((2 * a + b, kind[a]), (2 * a + 3 * b, kind[a] + kind[b]))
        for a, b in permutations(MATERIALS, 2)
    ]


def noble_cards():
    """A noble is (experience, Fame)."""
    return [
        ("".join(sorted("".join(n * KINDS[(e + i) % 3] for i, n in enumerate(pattern)))), fame)
        for fame, patterns in NOBLE_PATTERNS.items()
        for pattern in patterns
        for e in range(3)
    ]


class Player:
    def __init__(self):
        self.materials, self.experience, self.fame, self.bids = Counter(), Counter(), 0, set()


class Reference:
    """options() maps each move's notation to (probability or None, what it does)."""

    def __init__(self, players, rules=""):
        self.rules = rules
        solo_target = 3 if "easy" in rules else 5 if "hard" in rules else 4
        self.target = players + 1 if players > 1 else solo_target
        self.players = [Player() for _ in range(players)]
        self.contract_deck, self.noble_deck = contract_cards(), noble_cards()
        self.gone, self.befriended, self.discards = [], [], []
        self.contracts = ["x"] * 3 * (players + 1)
        self.cards = {}  # the whole card in each contract slot
        self.nobles = ["x"] * (players + 1)
        self.leaving = None  # a bribed noble, until its replacement is dealt
        self.turn, self.round, self.step = 0, 1, "workers"
        self.in_hand, self.dice, self.owed = 0, "", 0

    @property
    def me(self):
        return self.players[self.turn]

    def winners(self):
        if self.step != "over":
            return None
        return tuple(n for n, p in enumerate(self.players, 1) if p.fame >= self.target)

    def options(self):
        if self.step == "over":
            return {}
        if self.step != "pay" and "x" in self.contracts:
            faces = [(card, face) for card in self.contract_deck for face in card]
            return chances((spell(f[0]), (self.deal_contract, c, f)) for c, f in faces)
        if self.step != "pay" and "x" in self.nobles:
            return chances((spell(n[0]), (self.deal_noble, n)) for n in self.noble_deck)
        if self.step == "roll":
            rolls = product(MATERIALS, repeat=self.in_hand)
            return chances(((spell(roll), (self.roll, roll)) for roll in rolls), "roll")
        return {text: (None, act) for text, act in getattr(self, f"{self.step}_moves")()}

    def play(self, text):
        _, (action, *arguments) = self.options()[text]
        action(*arguments)

    def open_slots(self):
        return [s for s, face in enumerate(self.contracts) if face != "-" and s not in self.me.bids]

    def workers_moves(self):
        if len(self.me.bids) < 3:
            for slot in self.open_slots():
                yield f"bid {name(self.contracts, slot)}", (self.place, slot)
            return
        yield "stay", (self.pick_up, 3)
        for source in self.me.bids:
            if sum(source in player.bids for player in self.players) == 1:
                for slot in self.open_slots():
                    text = f"move {name(self.contracts, source)} to {name(self.contracts, slot)}"
                    yield text, (self.move, source, slot)

    def choose_moves(self):
        yield "take", (self.take,)
        yield "reroll", (self.pick_up, self.in_hand - 1)

    def act_moves(self):
        yield "pass", (self.end_turn,)
        for slot in self.me.bids:
            if Counter(self.contracts[slot][0]) <= self.me.materials:
                yield f"complete {name(self.contracts, slot)}", (self.complete, slot)
        for slot, noble in enumerate(self.nobles):
            if noble == "-":
                continue
            if Counter(noble[0]) <= self.me.experience:
                yield f"befriend {name(self.nobles, slot)}", (self.befriend, slot)
            if self.me.materials.total() >= 2 * noble[1] and (self.noble_deck or self.discards):
                yield f"bribe {name(self.nobles, slot)}", (self.bribe, slot)

    def pay_moves(self):
        for material in +self.me.materials:
            yield f"pay {material}", (self.pay, material)

    def deal_contract(self, card, face):
        slot = self.contracts.index("x")
        self.contract_deck.remove(card)
        self.contracts[slot], self.cards[slot] = face, card

    def deal_noble(self, noble):
        self.noble_deck.remove(noble)
        self.nobles[self.nobles.index("x")] = noble
        if self.leaving:
            self.discards.append(self.leaving)
            self.leaving = None

    def place(self, slot):
        self.me.bids.add(slot)
        if len(self.me.bids) == 3 or not self.open_slots():
            self.pick_up(3)

    def move(self, source, slot):
        self.me.bids = self.me.bids - {source} | {slot}
        self.pick_up(3)

    def pick_up(self, dice):
        self.step, self.in_hand = "roll", dice

    def roll(self, dice):
        self.step, self.dice = "choose", dice
        if len(dice) == 1:
            self.take()

    def take(self):
        self.me.materials += Counter(self.dice)
        self.step = "act"

    def complete(self, slot):
        cost, experience = self.contracts[slot]
        self.me.materials -= Counter(cost)
        self.me.experience += Counter(experience)
        for player in self.players:
            player.bids.discard(slot)
        self.gone.append(self.cards.pop(slot))
        self.contracts[slot] = "x" if self.contract_deck else "-"
        self.end_turn()

    def remove_noble(self, slot):
        if not self.noble_deck:
            self.noble_deck, self.discards = self.discards, []
        noble, self.nobles[slot] = self.nobles[slot], "x" if self.noble_deck else "-"
        return noble

    def befriend(self, slot):
        experience, fame = noble = self.remove_noble(slot)
        self.befriended.append(noble)
        self.me.fame += fame
        if "spend" in self.rules:
            self.me.experience -= Counter(experience)
        if self.me.fame >= self.target:
            self.step = "over"
        else:
            self.end_turn()

    def bribe(self, slot):
        self.leaving = self.remove_noble(slot)
        self.step, self.owed = "pay", 2 * self.leaving[1]

    def pay(self, material):
        self.me.materials[material] -= 1
        self.owed -= 1
        if not self.owed:
            self.end_turn()

    def end_turn(self):
        self.turn = (self.turn + 1) % len(self.players)
        self.round += self.turn == 0
        self.step = "workers"
        if len(self.players) == 1 and self.round > 12:
            self.step = "over"
        elif len(self.me.bids) < 3 and not self.open_slots():
            self.pick_up(3)

    def fields(self):
        """The position's fields. The piles are sorted lists."""
        dice = {"roll": "x" * self.in_hand, "choose": spell(self.dice), "act": "taken"}
        fields = {
            "nobles": ",".join(n if n in ("x", "-") else spell(n[0]) for n in self.nobles),
            "contracts": ",".join(c if c in ("x", "-") else spell(c[0]) for c in self.contracts),
            "turn": str(self.turn + 1),
            "round": len(self.players) == 1 and str(self.round),
            "dice": dice.get(self.step),
            "owes": self.owed and str(self.owed),
            "gone": sorted(spell(front[0]) for front, _ in self.gone),
            "befriended": sorted(spell(noble[0]) for noble in self.befriended),
            "bribed": sorted(spell(n[0]) for n in [*self.discards, self.leaving] if n),
            "rules": self.rules,
        }
        for number, p in enumerate(self.players, 1):
            bids = ",".join(name(self.contracts, slot) for slot in sorted(p.bids)) or "-"
            fields[f"p{number}"] = f"{spell(p.materials)}/{spell(p.experience)}/{p.fame}/{bids}"
        return {key: value for key, value in fields.items() if value}


def name(row, slot):
    return spell(row[slot][0]) + (f"@{slot + 1}" if row.count(row[slot]) > 1 else "")


def chances(equally_likely, verb="draw"):
    outcomes = list(equally_likely)
    ways = Counter(text for text, _ in outcomes)
    acts = dict(outcomes)
    return {f"{verb} {t}": (Fraction(n, len(outcomes)), acts[t]) for t, n in ways.items()}
