"""City of Glass at the terminal and in a review."""

import re
from functools import partial

from solver._core.games.glass import SOLO_TURNS
from solver._errors import NotationError
from solver._games.contract import Steps
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.game import Glass
from solver._games.glass.sorts import Sorts, lacking
from solver._games.glass.table import VERB_WORDS, WORKERS, Phase, Seat, Table, shown
from solver._games.glass.words import drawn_deck
from solver._games.guide import (
    Fields,
    Guide,
    Question,
    as_typed,
    items,
    number_question,
    seat_names,
)
from solver.text import listing, plural

_VERB = re.compile(rf"(?<![^ ,;])(?=(?:{'|'.join(VERB_WORDS)})(?![^ ,;]))")
_BARE_VERB = re.compile(r"(?:stay|take|reroll|pass) ?,")
_INITIALS = {"t": "take", "r": "reroll", "s": "stay", "p": "pass"}
_CONTRACTS_A_ROW = 3


class GlassGuide(Guide):
    game: Glass

    short_forms = (
        "Numbers name contracts: `1 4 7` bids, `2 5` moves a worker, `4` completes. "
        "`n2` befriends noble 2. `t` takes, `r` rerolls, `s` stays and `p` passes."
    )

    def __init__(self, game: Glass) -> None:
        super().__init__(game)
        self.variant, self._parts = game.variant, game.variant.parts
        self.preface = (
            f"Name each card by what it asks for. Materials: {self._parts.materials.legend()}. "
            f"Experience: {self._parts.kinds.legend()}."
        )

    def prompt(self, state: bytes) -> str:
        """What the mover still lacks for each bid and each noble."""
        table, parts = self.variant.table(state), self._parts
        bids = [
            (str(n + 1), parts.materials, self._short(table, table.mover, n))
            for n in table.mover.bids
        ]
        nobles = [
            (f"n{slot + 1}", parts.kinds, self._unmet(table, table.mover, slot))
            for slot in shown(table.nobles)
        ]
        return "Needs  " + "  ".join(
            f"{label}: {sorts.spell(short) if any(short) else 'nothing'}"
            for label, sorts, short in bids + nobles
        )

    def _short(self, table: Table, seat: Seat, slot: int) -> tuple[int, ...]:
        return lacking(self._parts.contracts.faces[table.contracts[slot]].cost, seat.materials)

    def _unmet(self, table: Table, seat: Seat, slot: int) -> tuple[int, ...]:
        return lacking(self._parts.nobles.faces[table.nobles[slot]].need, seat.experience)

    def clauses(self, text: str) -> list[str]:
        """A whole turn fits a line, as `stay roll 2r1g take pass` or just `s, rrg, t, p`."""
        # Commas also part the items of a list, but only after a verb that has begun one.
        parts = [
            part if _VERB.match(part) and not _BARE_VERB.match(part) else part.replace(",", ";")
            for part in _VERB.split(text)
        ]
        return super().clauses(";".join(part.strip(" ,") for part in parts))

    def expand(self, state: bytes, text: str) -> str:
        table = self.variant.table(state)
        phase = table.progress.phase
        word, _, rest = text.partition(" ")
        if word in VERB_WORDS:
            return text
        if table.drawing or phase in (Phase.ROLLING, Phase.PAYING):
            verb = "draw" if table.drawing else "roll" if phase == Phase.ROLLING else "pay"
            return f"{verb} {text}"
        if word in _INITIALS and rest:
            after = self.game.play(state, _INITIALS[word], None).state
            return f"{_INITIALS[word]} {self.expand(after, rest)}"
        if word in _INITIALS:
            return _INITIALS[word]
        if re.fullmatch(r"n[0-9]", text):
            return f"befriend {text[1:]}"
        if not text[0].isdigit() or phase == Phase.CHOOSING:
            return text
        if phase == Phase.ACTING:
            return f"complete {text}"
        return f"{'bid' if len(table.mover.bids) < WORKERS else 'move'} {text}"

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        rows = self.game.rules.seats + 1
        read_nobles = partial(_row, self._parts.nobles, rows)
        questions = [Question("nobles", f"The {rows} nobles, such as 2R1N", read_nobles)]
        for first in range(1, _CONTRACTS_A_ROW * rows, _CONTRACTS_A_ROW):
            prompt = f"Contracts {first} to {first + _CONTRACTS_A_ROW - 1}, such as 2r1s"
            read = partial(_row, self._parts.contracts, _CONTRACTS_A_ROW)
            questions.append(Question("contracts", prompt, read, glue=","))
        return questions + (self._midgame_questions() if begun else [])

    def _midgame_questions(self) -> list[Question]:
        parts, seats, questions = self._parts, self.game.rules.seats, []
        for name, who in seat_names(seats):
            questions += [
                Question(name, f"Materials of {who}", partial(_holding, parts.materials), "-"),
                Question(name, f"Experience of {name}", partial(_holding, parts.kinds), "-"),
                number_question(name, f"Fame of {name}", 0, self.variant.target - 1),
                Question(name, f"Contracts with workers of {name}, by number", as_typed, "-"),
            ]
        if seats == 1:
            return [*questions, number_question("round", "The turn about to begin", 1, SOLO_TURNS)]
        return [*questions, number_question("turn", "Seat about to begin a turn", 1, seats)]

    def draw_question(self, state: bytes) -> str:
        table = self.variant.table(state)
        if table.drawing:
            return f"What the new {drawn_deck(self.variant, table).noun} asks for (- if none)"
        return f"p{table.turn + 1} rolls {plural(table.progress.in_hand, 'material')}"

    def replaced(self, state: bytes, old: str, new: str) -> tuple[Fields, str]:
        """A contract by its number or name, or a noble as `n2` or by its name."""
        table, fields = self.variant.table(state), self.fields(state)
        names = items(fields["contracts"]) + items(fields["nobles"])
        labels = [str(n + 1) for n in range(len(table.contracts))]
        labels += [f"n{n + 1}" for n in range(len(table.nobles))]
        if old not in labels and names.count(old) != 1:
            raise NotationError(
                "fix", "give a contract's number, or a noble's as n2, then the card"
            )
        place = labels.index(old) if old in labels else names.index(old)
        deck = self._parts.contracts if place < len(table.contracts) else self._parts.nobles
        names[place], echo = _row(deck, 1, new)
        changes = {
            "contracts": ",".join(names[: len(table.contracts)]),
            "nobles": ",".join(names[len(table.contracts) :]),
        }
        # Bids are spelled by name, so they are given again by number.
        for number, seat in enumerate(table.seats, 1):
            bids = ",".join(str(slot + 1) for slot in seat.bids) or "-"
            changes[f"p{number}"] = f"{fields[f'p{number}'].rpartition('/')[0]}/{bids}"
        return changes, f"{old} is now {echo or 'empty'}"

    def _ready(self, table: Table, seat: Seat) -> list[str]:
        """What the seat could do with its action as things stand, the best first."""
        nobles, contracts = self._parts.nobles, self._parts.contracts
        friends = [
            table.nobles[n] for n in shown(table.nobles) if not any(self._unmet(table, seat, n))
        ]
        friends.sort(key=lambda noble: -nobles.faces[noble].fame)
        ready = [
            f"befriend {nobles.names[noble]} for {nobles.faces[noble].fame} Fame"
            + " and win" * (seat.fame + nobles.faces[noble].fame >= self.variant.target)
            for noble in friends
        ]
        done = [table.contracts[n] for n in seat.bids if not any(self._short(table, seat, n))]
        return ready + [f"complete {contracts.names[contract]}" for contract in done]

    def _nearest(self, table: Table, seat: Seat) -> tuple[int, str]:
        """The bid that lacks the fewest materials."""
        names = self._parts.contracts.names
        gaps = [(sum(self._short(table, seat, n)), names[table.contracts[n]]) for n in seat.bids]
        return min(gaps, default=(99, ""))

    def threat(self, state: bytes, seat: int) -> str:
        table = self.variant.table(state)
        if ready := self._ready(table, table.seats[seat]):
            return f"can {ready[0]}"
        gap, name = self._nearest(table, table.seats[seat])
        return f"is {plural(gap, 'material')} short of {name}" if name else "has no bid"

    def clock(self, state: bytes, best: Steps) -> str:
        if self.game.rules.seats > 1:
            return f"There is no last round: {self.variant.target} Fame wins at once."
        left = SOLO_TURNS - 1 - self.variant.table(state).round
        return f"{plural(left, 'turn')} to go after this." if left else "This is the last round."

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        rules, seat = self.game.rules, self.variant.table(state).turn
        ours, theirs = (self.variant.table(rules.after(state, m)) for m in (better, played))
        mine, other = ours.seats[seat], theirs.seats[seat]
        facts = [f"it gains {mine.fame - other.fame} more Fame"] * (mine.fame > other.fame)
        for number, (rival, freer) in enumerate(zip(ours.seats, theirs.seats, strict=True)):
            if number != seat:
                denied = [
                    a for a in self._ready(theirs, freer) if a not in self._ready(ours, rival)
                ]
                facts += [f"p{number + 1} can then no longer {act}" for act in denied[:1]]
        gained = [act for act in self._ready(ours, mine) if act not in self._ready(theirs, other)]
        facts += [f"it allows p{seat + 1} to {listing(gained[:2], 'or')}"] * bool(gained)
        if any(more := lacking(mine.experience, other.experience)):
            facts.append(f"it gains {self._parts.kinds.words(more)} of experience")
        (gap, name), (wider, _) = self._nearest(ours, mine), self._nearest(theirs, other)
        if 0 < gap < wider:
            facts.append(f"it leaves {name} only {plural(gap, 'material')} short")
        if (kept := sum(mine.materials) - sum(other.materials)) > 0:
            facts.append(f"it ends with {plural(kept, 'more material')}")
        return facts


def _row(deck: Contracts | Nobles, length: int, text: str) -> tuple[str, str]:
    names = text.replace(",", " ").split()
    if len(names) != length:
        raise NotationError(
            f"{deck.noun}s", f"give {length}, with spaces between them and - for an empty slot"
        )
    faces = {name: deck.one_of(deck.find(name), name)[0] for name in names if name != "-"}
    return ",".join(names), "\n".join(deck.words(faces[name]) for name in names if name in faces)


def _holding(sorts: Sorts, text: str) -> tuple[str, str]:
    counts = sorts.read(text)
    return sorts.spell(counts), sorts.words(counts) if any(counts) else ""


GUIDE = GlassGuide
