"""Lions of Lydia as the rules read, in lists and strings. It shares no code with the engine.

A turn is a generator: it yields the moves on offer, and is sent the one that was made.
"""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

COLOURS = "rbgy"
KINDS = ("start", "silver", "gold", "purple")


def goods_in(text):
    return Counter({letter: int(n) for n, letter in re.findall(r"(\d+)(\w)", text)})


def spelled(goods):
    return "".join(f"{goods[letter]}{letter}" for letter in "rbgyc" if goods[letter]) or "-"


def in_order(merchants):
    return "".join(sorted(merchants, key="rbgyLC".index)) or "-"


@dataclass
class Player:
    bag: list
    cards: list
    courtyard: str
    goods: Counter = field(default_factory=Counter)
    developed: set = field(default_factory=set)
    influence: int = 0


class Reference:
    def __init__(self, opening, component_file):
        """Starts from the text of an opening in which the first merchant has been drawn."""
        box = tomllib.loads(component_file.read_text())
        self.cards = {card["name"]: {**card, "kind": kind} for kind in KINDS for card in box[kind]}
        self.track = box["track"]
        fields = dict(item.split("=") for item in opening.split()[1:])
        self.rules = fields.get("rules", "").split(",")
        self.gates = dict(zip(COLOURS, map(list, fields["gates"].split(",")), strict=True))
        self.fountain = list(fields["fountain"])
        self.king = fields.get("king")
        self.sides = [fields[f"side{n}"].split(",") for n in (1, 2, 3, 4)]
        self.players = []
        for key in ("p1", "p2", "p3", "p4"):
            if key in fields:
                start = fields[key].split("/")[3]
                self.players.append(Player(list(COLOURS), [start], self.cards[start]["colour"]))
        self.trigger = None
        self.seen = Counter()  # the rare rules that this game reached
        self._course = self._game()
        self.offered = next(self._course)
        self.play(f"draw {fields['drawn']}")

    def play(self, move):
        assert move in self.offered
        try:
            self.offered = self._course.send(move)
        except StopIteration:
            self.offered = []

    def _game(self):
        turns = 0
        while True:
            self.turn = turns % len(self.players)
            self.mover = self.players[self.turn]
            if self.trigger is self.mover:
                return
            if self.trigger is None and turns == 100 * len(self.players):
                return
            yield from self._turn()
            turns += 1

    def _choose(self, options):
        return options[(yield list(options))]

    def _turn(self):
        player = self.mover
        merchant = yield from self._choose({f"draw {m}": m for m in player.bag})
        player.bag.remove(merchant)
        may_swap = "courtyards" in self.rules and merchant != player.courtyard
        if may_swap and (yield ["keep", "swap"]) == "swap":
            merchant, player.courtyard = player.courtyard, merchant
        places = {"place fountain": (None, None)}
        for gate, there in self.gates.items():
            if merchant == "C":
                places |= {f"place {gate} copy {other}": (gate, other) for other in there}
            else:
                places[f"place {gate}"] = gate, merchant
        gate, acting = yield from self._choose(places)
        pair = []
        if gate is None:
            self.fountain.append(merchant)
            yield from self._shop()
        else:
            pair = [merchant, acting] if acting in self.gates[gate] else []
            company = [*self.gates[gate], acting]
            self.gates[gate].append(merchant)
            yield from self._gate(gate, acting, company)
        if "pairs-first" in self.rules or not self.fountain:
            self._send_to_fountain(pair, gate)
        yield from self._take()
        self._send_to_fountain(pair, gate)

    def _send_to_fountain(self, pair, gate):
        while pair:
            self.gates[gate].remove(pair[-1])
            self.fountain.append(pair.pop())

    def _take(self):
        options = {f"take {m}": (self.fountain, m) for m in self.fountain}
        if not options:
            self.seen["empty fountain"] += 1
            for gate, there in self.gates.items():
                options |= {f"take {m} from {gate}": (there, m) for m in there}
        place, merchant = yield from self._choose(options)
        place.remove(merchant)
        self.mover.bag.append(merchant)

    def _gain(self, goods):
        held = self.mover.goods
        for good in goods:
            held[good] = min(held[good] + 1, 12 if good == "c" else 6)

    def _gate(self, gate, acting, company):
        player = self.mover
        before = player.goods.copy()
        self._gain([gate, *(m for m in company if m in COLOURS)])
        for name in player.cards:
            card = self.cards[name]
            merchants, gates = card.get("merchant", ""), card.get("gates", "")
            if (merchants == "any" or acting in merchants) and (gates == "any" or gate in gates):
                self._gain(list(goods_in(card["pays"]).elements()) * self._sides(player, name))
        if self.king == gate:
            if (yield ["accept", "decline"]) == "accept":
                self._gain(gate)
            self.king = yield from self._choose({f"king {g}": g for g in COLOURS if g != gate})
        for _ in [colour for colour in COLOURS if before[colour] < player.goods[colour] == 6]:
            yield from self._bonus()
        most = min(player.goods[gate], 12 - player.goods["c"])
        if "L" in company and most:
            amount = yield from self._choose({f"convert {k}": k for k in range(most + 1)})
            player.goods[gate] -= amount
            player.goods["c"] += amount

    def _bonus(self):
        player = self.mover
        options = {f"develop {name}": name for name in set(player.cards) - player.developed}
        if player.influence + 1 < len(self.track):
            options["influence"] = None
        if not options:
            self.seen["lapsed bonus"] += 1
        elif name := (yield from self._choose(options)):
            self._develop(name)
        else:
            player.influence += 1
            step = self.track[player.influence]
            self._gain("c" * step.get("coins", 0))
            self.fountain += ["L"] * step.get("lydian", False)

    def _develop(self, name):
        self.mover.developed.add(name)
        needed = {2: 8, 3: 7, 4: 6}[len(self.players)]
        if self.trigger is None and len(self.mover.developed) == needed:
            self.trigger = self.mover

    def _payments(self, verb, name):
        cost = list(goods_in(self.cards[name]["cost"]).elements())
        options = {}
        for kept in range(len(cost), -1, -1):
            for goods in set(combinations(cost, kept)):
                paid = Counter([*goods, *"c" * (len(cost) - kept)])
                if paid <= self.mover.goods and paid not in options.values():
                    options[f"{verb} {name}" + f" pay {spelled(paid)}" * bool(options)] = paid
        return {move: (name, paid) for move, paid in options.items()}

    def _shop(self):
        player, open_sides = self.mover, self.sides
        while True:
            options = {"stop": (None, None)}
            if len(player.cards) < self.track[player.influence].get("limit", 99):
                for name in (name for side in open_sides for name in side):
                    options |= self._payments("buy", name)
            for name in set(player.cards) - player.developed:
                options |= self._payments("develop", name)
            name, paid = yield from self._choose(options)
            if name is None:
                return
            player.goods -= paid
            if name in player.cards:
                self._develop(name)
                continue
            open_sides = [side for side in self.sides if name in side]
            open_sides[0].remove(name)
            player.cards.append(name)
            self.fountain += ["L"] * (self.cards[name]["kind"] == "gold")

    def _sides(self, player, name):
        return 2 if name in player.developed else 1

    def _counted(self, player, card):
        counts, of = card["counts"], card.get("of")
        if counts == "bag":
            return sum(merchant in of for merchant in player.bag)
        if counts == "goods":
            return sum(player.goods[good] for good in of)
        if counts == "influence":
            return player.influence
        if counts == "developed":
            return len(player.developed)
        kinds = {"cards": KINDS[:3], "silver": KINDS[:2]}.get(counts, [counts])
        owned = [self.cards[name] for name in player.cards]
        return sum(c["kind"] in kinds and (not of or c.get("colour", "-") in of) for c in owned)

    def score(self, player):
        points = self.track[player.influence].get("points", 0)
        for name in player.cards:
            card = self.cards[name]
            value = card.get("points", 0)
            if "counts" in card:
                value += card["value"] * (self._counted(player, card) // card.get("every", 1))
            points += value * self._sides(player, name)
        return points + (player.goods["c"] if player is self.trigger else 0)

    def winners(self):
        if self.offered:
            return None
        ranks = [(self.score(p), p.influence, p.goods.total()) for p in self.players]
        return tuple(seat for seat, rank in enumerate(ranks, 1) if rank == max(ranks))

    def _listed(self, names, developed=()):
        names = sorted(names, key=lambda name: (KINDS.index(self.cards[name]["kind"]), name))
        return ",".join(name + "+" * (name in developed) for name in names) or "-"

    def fields(self):
        """Where every piece is, as the notation spells it."""
        fields = {
            "gates": ",".join(map(in_order, self.gates.values())),
            "fountain": in_order(self.fountain),
            "king": self.king,
            "turn": str(self.turn + 1),
        }
        for n, side in enumerate(self.sides, 1):
            fields[f"side{n}"] = self._listed(side)
        for n, p in enumerate(self.players, 1):
            parts = [in_order(p.bag), spelled(p.goods), str(p.influence)]
            parts.append(self._listed(p.cards, p.developed))
            fields[f"p{n}"] = "/".join(parts + [p.courtyard] * ("courtyards" in self.rules))
        return fields
